// One direction of a simulated network, for trying a game under lag and loss. It reads no clock.
#pragma once

#include <map>
#include <optional>
#include <random>
#include <string>

#include "isostep/play_terms.hpp"

namespace isostep {

struct LinkConditions {
    Duration round_trip{};
    /// A round trip is longer or shorter by up to this, evenly. Datagrams overtake each other by
    /// it.
    Duration jitter{};
    /// The share of packets that are lost each way. On the stream, one that is lost comes a round
    /// trip and a half later, and holds up all behind it.
    double loss = 0;
    /// The share of datagrams that come twice.
    double repeats = 0;
    std::uint64_t seed = 1;

    [[nodiscard]] bool is_perfect() const {
        return round_trip <= Duration::zero() && jitter <= Duration::zero() && loss <= 0 &&
               repeats <= 0;
    }
};

Status check(const LinkConditions& conditions);

class LossyLink {
public:
    struct Parcel {
        play::Path path;
        std::string bytes;
    };

    explicit LossyLink(const LinkConditions& start) : conditions(start), random_(start.seed) {}

    void send(play::Path path, std::string bytes, Time now);
    /// The next that has arrived by now.
    std::optional<Parcel> take(Time now);
    /// Absent if nothing is on its way.
    [[nodiscard]] std::optional<Time> next_arrival() const;
    [[nodiscard]] std::size_t waiting_bytes() const { return waiting_bytes_; }

    /// It may be changed at any time, but for its seed.
    LinkConditions conditions;

private:
    double draw();
    Duration draw_delay();
    void add(Time due, Parcel parcel);

    std::mt19937_64 random_;
    std::multimap<Time, Parcel> parcels_;
    std::size_t waiting_bytes_ = 0;
    Time stream_due_ = Time::min();
};

}  // namespace isostep
