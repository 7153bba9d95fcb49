// The part of Room that gives replicas the assets that they lack.
#include <algorithm>

#include "isostep/room/room.hpp"

namespace isostep::service {

Status Room::serve_assets(Guest& guest, const play::Request& request) {
    Guest::Replica& replica = *guest.replica;
    const Result<bool> news = replica.assets.acknowledge(request.asset_bytes_received);
    if (!news.ok()) {
        return news.status().within("asset_bytes_received");
    }
    if (*news) {
        replica.fetching_ticks = 0;
    }
    for (std::size_t i = 0; i < request.asset_ids.size(); ++i) {
        if (const Status status = queue_asset(guest, request.asset_ids[i]); !status.ok()) {
            return status.within("asset_ids", i);
        }
    }
    while (std::optional<Packet> chunk = replica.assets.next_chunk()) {
        guest.requests.earn(1, max_saved_requests);  // For its acknowledgement.
        send(guest, *std::move(chunk));
    }
    replica.excused = replica.excused && replica.assets.busy();
    return {};
}

// The server's store has every world's assets, so it is not asked.
Status Room::queue_asset(Guest& guest, const AssetId& asset_id) {
    if (Status status = check_asset_id(asset_id); !status.ok()) {
        return status;
    }
    AssetHandle asset = shelf_.find(asset_id);
    if (!asset && guest.replica->snapshot_assets) {
        asset = find_asset(*guest.replica->snapshot_assets, asset_id);
    }
    if (!asset) {
        asset = find_asset(script_->assets, asset_id);
    }
    if (!asset) {
        send(guest, make_packet({play::AssetRefused{asset_id}}));
        return {};
    }
    return guest.replica->assets.push(std::move(asset));
}

void Room::release_assets() {
    if (shelf_.empty()) {
        return;
    }
    // Whoever joins before a snapshot is encoded shares it, and gets the frames since.
    Moment passed = feed_.transfer() ? feed_.transfer()->capture.moment() : moment();
    for (const auto& [id, guest] : guests_) {
        if (guest.replica) {
            passed = std::min(passed, guest.replica->passed);
        }
    }
    shelf_.release(passed);
}

}  // namespace isostep::service
