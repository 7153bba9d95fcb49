// One player of `isostep load`.
#pragma once

#include <cstdint>
#include <vector>

#include "isostep/client.hpp"

namespace isostep::cli {

/// What bots have seen since the measuring began.
struct Tally {
    std::uint64_t desyncs = 0;
    std::uint64_t inputs = 0;
    std::uint64_t late_inputs = 0;
    std::uint64_t rollbacks = 0;
    std::uint64_t rerun_ticks = 0;
    std::uint64_t bytes = 0;
    std::uint64_t reconnects = 0;
    /// The bots that end on UDP, and those whose prediction was ever cut short.
    std::uint64_t on_udp = 0;
    std::uint64_t limited = 0;
    /// How many ticks came so many tenths of a millisecond after their deadline.
    std::vector<std::uint64_t> delays{};

    void add(const Tally& other);
    /// 0 without any ticks.
    [[nodiscard]] double delay_ms(double quantile) const;
};

class Bot {
public:
    explicit Bot(Client& client) : client_(client) {}

    /// Does all that is due.
    void play();
    void start_measuring();
    [[nodiscard]] Tally tally() const;
    Client& client() { return client_; }

private:
    void note(const SessionEvent& event);

    Client& client_;
    Tally tally_;
    NetworkFigures figures_at_start_;
    std::uint64_t bytes_at_start_ = 0;
    /// The tick that the present input is for.
    Tick steered_tick_ = 0;
};

}  // namespace isostep::cli
