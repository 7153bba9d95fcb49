// A token bucket: how much more a client may ask for.
#pragma once

#include <algorithm>

#include "isostep/play_terms.hpp"

namespace isostep {

class Allowance {
public:
    /// Starts with `burst` tokens, and time never fills it beyond that.
    Allowance(double per_s, double burst, Time now)
        : per_s_(per_s), burst_(burst), tokens_(burst), filled_at_(now) {}

    /// Takes one token, if there is one.
    bool spend(Time now) {
        const std::chrono::duration<double> elapsed = now - filled_at_;
        filled_at_ = now;
        earn(elapsed.count() * per_s_, burst_);
        if (tokens_ < 1) {
            return false;
        }
        tokens_ -= 1;
        return true;
    }

    /// Adds tokens, but not to beyond `ceiling`.
    void earn(double tokens, double ceiling) {
        tokens_ = std::max(tokens_, std::min(tokens_ + tokens, ceiling));
    }

private:
    double per_s_;
    double burst_;
    double tokens_;
    Time filled_at_;
};

}  // namespace isostep
