// Whether UDP works, and how well. It counts as working only while pings that went that way are
// answered, which proves both directions.
#pragma once

#include <algorithm>
#include <optional>

#include "isostep/play_terms.hpp"

namespace isostep {

class DatagramPath {
public:
    [[nodiscard]] bool works() const { return trust_ > Duration::zero(); }
    /// The share of the server's last thousand or so that did not come.
    [[nodiscard]] double loss() const {
        return expected_ > received_ ? 1 - received_ / expected_ : 0;
    }

    void pass(Duration elapsed) { trust_ = std::max(trust_ - elapsed, Duration::zero()); }

    /// The path is trusted for `timeout`. The first pings were few, so after one of those it takes
    /// a round trip more for answers to be frequent.
    void take_pong(Duration timeout, Duration round_trip) {
        trust_ = std::max(trust_, works() ? timeout : timeout + round_trip);
        unanswered_ = 0;
    }

    void take_number(std::uint64_t number) {
        // A long run that is missing is an outage, and no guide to single losses.
        constexpr std::uint64_t longest_run = 8;
        constexpr double kept_share = 0.999;
        expected_ =
            expected_ * kept_share +
            static_cast<double>(std::min(number - std::min(number, last_number_), longest_run));
        received_ = received_ * kept_share + 1;
        last_number_ = std::max(last_number_, number);
    }

    /// When a path that does not work is next tried.
    [[nodiscard]] Time next_probe() const {
        using namespace std::chrono_literals;
        return !sent_at_ ? Time::min() : *sent_at_ + (unanswered_ < 20 ? 100ms : 1000ms);
    }
    [[nodiscard]] Time sent_at() const { return sent_at_.value_or(Time{}); }

    void note_sent(Time now) {
        sent_at_ = now;
        unanswered_ += works() ? 0 : 1;
    }

    /// To be echoed.
    std::uint32_t challenge = 0;

private:
    Duration trust_{};
    std::optional<Time> sent_at_;
    std::uint64_t unanswered_ = 0;
    std::uint64_t last_number_ = 0;
    double expected_ = 0;
    double received_ = 0;
};

}  // namespace isostep
