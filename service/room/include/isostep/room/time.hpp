// A room reads no clock. Its caller passes the time in.
#pragma once

#include "isostep/play_terms.hpp"

namespace isostep::service {

using isostep::Duration;
using isostep::Time;

/// How many ticks cover so many milliseconds.
constexpr std::uint64_t ticks_in(std::uint64_t ms, std::uint32_t tick_rate) {
    return ms * tick_rate / 1000;
}

}  // namespace isostep::service
