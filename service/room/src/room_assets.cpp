// The part of Room that gives replicas the assets that they lack.
#include <algorithm>

#include "isostep/room/room.hpp"

namespace isostep::service {

void Room::serve_assets(ClientId id, Client& client, const play::Request& request) {
    const Result<bool> news = client.assets.acknowledge(request.asset_bytes_received);
    if (!news.ok()) {
        drop(id, play::CloseReason::bad_request, news.status().within("asset_bytes_received"));
        return;
    }
    if (*news) {
        client.fetching_ticks = 0;
    }
    for (std::size_t i = 0; i < request.asset_ids.size(); ++i) {
        if (const Status status = queue_asset(id, client, request.asset_ids[i]); !status.ok()) {
            const bool flood = status.code == Code::resource_exhausted;
            drop(id, flood ? play::CloseReason::flooding : play::CloseReason::bad_request,
                 status.within("asset_ids", i));
            return;
        }
    }
    while (std::optional<Packet> chunk = client.assets.next_chunk()) {
        client.requests.earn(1, max_saved_requests);  // For its acknowledgement.
        send(id, *std::move(chunk));
    }
    client.excused = client.excused && client.assets.busy();
}

// The server's store has every world's assets, so it is not asked.
Status Room::queue_asset(ClientId id, Client& client, const AssetId& asset_id) {
    if (Status status = check_asset_id(asset_id); !status.ok()) {
        return status;
    }
    AssetHandle asset = shelf_.find(asset_id);
    if (!asset && client.snapshot_assets) {
        asset = find_asset(*client.snapshot_assets, asset_id);
    }
    if (!asset) {
        asset = find_asset(script_->assets, asset_id);
    }
    if (!asset) {
        send(id, make_packet({play::AssetRefused{asset_id}}));
        return {};
    }
    return client.assets.push(std::move(asset));
}

void Room::release_assets() {
    if (shelf_.empty()) {
        return;
    }
    // Whoever joins before a snapshot is encoded shares it, and gets the frames since.
    Moment passed = feed_.transfer() ? feed_.transfer()->capture.moment() : moment();
    for (const auto& [id, client] : clients_) {
        if (client.kind == play::ClientKind::replica) {
            passed = std::min(passed, client.passed);
        }
    }
    shelf_.release(passed);
}

}  // namespace isostep::service
