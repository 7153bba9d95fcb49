// Sends one replica the assets that it has asked for, as fast as it acknowledges them.
#pragma once

#include <deque>
#include <optional>

#include "isostep/room/output.hpp"

namespace isostep::service {

class AssetFeed {
public:
    /// Fails if too many wait already.
    Status push(AssetHandle asset);
    /// Takes the replica's count of bytes. Returns whether that is news, or fails if it is more
    /// than was sent.
    Result<bool> acknowledge(std::uint64_t received_bytes);
    /// Absent if there is nothing to send, or the window is full.
    std::optional<Packet> next_chunk();

    /// Whether the replica still has assets to receive or to cook.
    [[nodiscard]] bool busy() const { return !queue_.empty() || acknowledged_bytes_ < sent_bytes_; }

private:
    std::deque<AssetHandle> queue_;
    /// Within the first of the queue.
    std::size_t offset_ = 0;
    std::uint64_t sent_bytes_ = 0;
    std::uint64_t acknowledged_bytes_ = 0;
};

}  // namespace isostep::service
