#include "isostep/host/backlog.hpp"

#include <algorithm>

#include "isostep/room/over_limit.hpp"

namespace isostep::service {
namespace {

/// About what keeping a message costs beyond its own bytes.
constexpr std::size_t overhead_bytes = 128;

}  // namespace

Status Backlog::add(std::size_t bytes, std::size_t whole_bytes, Time now) {
    if (bytes_ == 0) {
        progress_at_ = now;
    }
    if (now >= cooking_until_ && now - progress_at_ > std::chrono::milliseconds(max_stall_ms_)) {
        return over_limit("", "the client has stopped reading", "max_stall_ms", max_stall_ms_);
    }
    // A snapshot is queued whole, and a reset may queue a second before the first has gone.
    largest_bytes_ = std::max({largest_bytes_, bytes, whole_bytes});
    if (bytes_ + bytes + overhead_bytes > max_bytes_ + 2 * largest_bytes_) {
        return over_limit("", "the client reads too slowly", "max_backlog_bytes", max_bytes_);
    }
    bytes_ += bytes + overhead_bytes;
    return {};
}

void Backlog::remove(std::size_t bytes, Time now) {
    bytes_ -= bytes + overhead_bytes;
    progress_at_ = now;
}

void Backlog::allow_for_cooking(Time now) {
    cooking_until_ = now + std::chrono::milliseconds(max_asset_wait_ms_);
}

}  // namespace isostep::service
