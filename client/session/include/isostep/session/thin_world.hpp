// What a thin client knows of a world.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "isostep/play_messages.hpp"

namespace isostep {

class ThinWorld {
public:
    void replace(std::vector<BodyState> bodies, Tick tick);
    /// For one that is full, or later than the last. It fails if a base is not held.
    Status apply(const play::StateDelta& delta);

    [[nodiscard]] std::optional<BodyState> body(BodyId id) const;
    /// Both are in id order.
    [[nodiscard]] std::vector<BodyState> bodies() const;
    /// A body that a budget has left out for a few ticks is carried on by its velocity.
    [[nodiscard]] std::vector<BodyPose> awake_poses(Duration period) const;
    /// For `Receipt::earlier_ticks`.
    [[nodiscard]] std::uint32_t earlier_ticks() const {
        return static_cast<std::uint32_t>(applied_ >> 1U);
    }

    // As the server last said.
    std::string game_data;
    std::vector<SeatState> seats;

private:
    struct Version {
        Tick tick;
        play::RoundedBody rounded;
        std::string name;
    };
    struct Entry {
        /// Absent once it is gone.
        std::optional<BodyState> state{};
        Tick tick = 0;
        /// Those that a delta may yet build on, oldest first.
        std::vector<Version> versions{};
    };

    Status apply(const play::BodyDelta& delta);
    void forget_gone();

    std::map<BodyId, Entry> entries_;
    /// Which body went in which tick, oldest first.
    std::deque<std::pair<Tick, BodyId>> gone_;
    float length_scale_ = 1;
    Tick tick_ = 0;
    /// Bit k stands for the delta of `tick_ - k`.
    std::uint64_t applied_ = 0;
};

}  // namespace isostep
