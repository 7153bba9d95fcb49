// A world's latest hashes, and the desyncs that its replicas have reported.
#pragma once

#include <deque>
#include <vector>

#include "isostep/room/output.hpp"
#include "isostep/service_limits.hpp"

namespace isostep::service {

struct Desync {
    /// Counts the world's desyncs from 1.
    std::uint64_t number = 0;
    ClientId client = 0;
    /// 0 for a spectator.
    SeatId seat = 0;
    play::DesyncNotice notice{};
};

class AuditLog {
public:
    /// Starts epoch 1 with the world's first state.
    AuditLog(const ServiceLimits& limits, Tick tick, Hash hash);

    /// Right after construction. `earlier` are the hashes of the ticks just before the first.
    void come_back(Epoch epoch, const std::vector<Hash>& earlier);
    /// Starts the next epoch with the state that the world was reset to. The desyncs stay.
    void start_epoch(Tick tick, Hash hash);
    /// Records the tick after the last.
    void append(Hash hash);
    const Desync& record(ClientId client, SeatId seat, const play::DesyncNotice& notice);

    [[nodiscard]] Epoch epoch() const { return epoch_; }
    [[nodiscard]] Tick first_tick() const { return first_tick_; }
    [[nodiscard]] Tick last_tick() const { return first_tick_ + (hashes_.size() - 1); }
    [[nodiscard]] Hash last_hash() const { return hashes_.back(); }
    /// Fails with the range that is held.
    [[nodiscard]] Result<Hash> hash_at(Tick tick) const;

    /// The latest, oldest first.
    [[nodiscard]] const std::deque<Desync>& desyncs() const { return desyncs_; }
    [[nodiscard]] std::uint64_t desync_count() const { return desync_count_; }

private:
    std::size_t max_hashes_;
    std::size_t max_desyncs_;
    Epoch epoch_ = 1;
    Tick first_tick_;
    /// Never empty.
    std::deque<Hash> hashes_;
    std::deque<Desync> desyncs_;
    std::uint64_t desync_count_ = 0;
};

}  // namespace isostep::service
