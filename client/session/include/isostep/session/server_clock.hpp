// When each tick's input must be sent, by the client's own clock.
//
// A pong says how much later its ping could have left and still met a deadline. That is the very
// question, so nothing is assumed of how the round trip divides, or of the two clocks' rates. The
// answer is the worst of the last few seconds, less a margin, and is approached gradually.
#pragma once

#include <deque>
#include <limits>
#include <optional>

#include "isostep/play_messages.hpp"

namespace isostep {

class ServerClock {
public:
    explicit ServerClock(std::uint32_t tick_rate = 60) : period_s_(1.0 / tick_rate) {}

    void take(const play::Pong& pong, Time now);
    /// The server's schedule has moved.
    void forget_schedule();
    /// `spare_ticks` is how many lost packets in a row an input should survive.
    void steer(Duration elapsed, std::uint32_t spare_ticks);
    /// The input of `tick` has just been sent, as soon as the game let it.
    void note_sent(Tick tick, Time now);

    [[nodiscard]] Duration period() const;
    [[nodiscard]] bool knows_round_trip() const { return round_trip_s_.has_value(); }
    [[nodiscard]] Duration round_trip() const;
    /// The mean difference of a round trip from the usual.
    [[nodiscard]] Duration jitter() const;
    /// How far past the last frame received an input must usually be addressed.
    [[nodiscard]] std::uint32_t lead_ticks() const;

    /// The rest needs this.
    [[nodiscard]] bool knows_schedule() const { return origin_s_.has_value(); }
    /// The last tick whose input is due by now.
    [[nodiscard]] Tick due_tick(Time now) const;
    [[nodiscard]] Time due_time(Tick tick) const;
    /// When the server seals a tick, if the fastest trips took as long each way.
    [[nodiscard]] Time deadline_of(Tick tick) const;

private:
    struct Sample {
        double taken_s;
        /// The last moment at which the input of `base_tick_` could have left.
        double origin_s;
        double round_trip_s;
    };

    struct Summary {
        static constexpr double unknown = std::numeric_limits<double>::max();

        double worst_origin_s = unknown;
        double second_worst_origin_s = unknown;
        double best_origin_s = -unknown;
        double fastest_s = unknown;
        double origin_sum_s = 0;

        void add(const Sample& sample);
        /// False if it was one of the extremes, which must then be found again.
        bool remove(const Sample& sample);
    };

    [[nodiscard]] double since_base_s(Tick tick) const;

    double period_s_;
    std::optional<double> round_trip_s_;
    double jitter_s_ = 0;
    /// How long after they were due inputs have lately been sent, at most.
    double lateness_s_ = 0;

    Tick base_tick_ = 0;
    std::deque<Sample> samples_;
    Summary summary_;
    /// The one in use.
    std::optional<double> origin_s_;
};

}  // namespace isostep
