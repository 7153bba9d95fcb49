#include "isostep/room/audit_log.hpp"

#include <algorithm>

namespace isostep::service {

AuditLog::AuditLog(const ServiceLimits& limits, Tick tick, Hash hash)
    : max_hashes_(std::max<std::size_t>(limits.max_hash_history_ticks, 1)),
      max_desyncs_(std::max<std::size_t>(limits.max_desyncs_kept, 1)),
      first_tick_(tick),
      hashes_{hash} {}

void AuditLog::come_back(Epoch epoch, const std::vector<Hash>& earlier) {
    epoch_ = epoch;
    for (auto hash = earlier.rbegin(); hash != earlier.rend() && hashes_.size() < max_hashes_;
         ++hash) {
        hashes_.push_front(*hash);
        --first_tick_;
    }
}

void AuditLog::start_epoch(Tick tick, Hash hash) {
    ++epoch_;
    first_tick_ = tick;
    hashes_.assign(1, hash);
}

void AuditLog::append(Hash hash) {
    hashes_.push_back(hash);
    if (hashes_.size() > max_hashes_) {
        hashes_.pop_front();
        ++first_tick_;
    }
}

const Desync& AuditLog::record(ClientId client, SeatId seat, const play::DesyncNotice& notice) {
    if (desyncs_.size() == max_desyncs_) {
        desyncs_.pop_front();
    }
    desyncs_.push_back({++desync_count_, client, seat, notice});
    return desyncs_.back();
}

Result<Hash> AuditLog::hash_at(Tick tick) const {
    if (tick < first_tick_ || tick > last_tick()) {
        return Status{Code::out_of_range, "",
                      std::to_string(tick) + " is not held: the world has the hashes of ticks " +
                          std::to_string(first_tick_) + " to " + std::to_string(last_tick()) +
                          " (max_hash_history_ticks is " + std::to_string(max_hashes_) + ")"};
    }
    return hashes_[tick - first_tick_];
}

}  // namespace isostep::service
