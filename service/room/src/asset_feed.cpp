#include "isostep/room/asset_feed.hpp"

#include <algorithm>

#include "isostep/room/over_limit.hpp"

namespace isostep::service {

Status AssetFeed::push(AssetHandle asset) {
    if (queue_.size() >= play::max_awaited_assets) {
        return over_limit("", "the client asked for too many assets at once", "max_awaited_assets",
                          play::max_awaited_assets);
    }
    queue_.push_back(std::move(asset));
    return {};
}

Result<bool> AssetFeed::acknowledge(std::uint64_t received_bytes) {
    if (received_bytes > sent_bytes_) {
        return Status{Code::invalid_argument, "",
                      "is more than the " + std::to_string(sent_bytes_) + " that were sent"};
    }
    const bool news = received_bytes > acknowledged_bytes_;
    acknowledged_bytes_ = std::max(acknowledged_bytes_, received_bytes);
    return news;
}

std::optional<Packet> AssetFeed::next_chunk() {
    if (queue_.empty() || sent_bytes_ - acknowledged_bytes_ >= play::asset_window_bytes) {
        return std::nullopt;
    }
    const AssetHandle asset = queue_.front();
    const std::string_view data = bytes_of(*asset).substr(offset_, play::max_chunk_bytes);
    sent_bytes_ += data.size();
    offset_ += data.size();
    if (offset_ == bytes_of(*asset).size()) {
        queue_.pop_front();
        offset_ = 0;
    }
    return Packet{.bytes = std::make_shared<const std::string>(
                      play::encode_chunk_head(info_of(*asset), data.size())),
                  .whole_bytes = play::asset_window_bytes,
                  .tail = data,
                  .asset = asset};
}

}  // namespace isostep::service
