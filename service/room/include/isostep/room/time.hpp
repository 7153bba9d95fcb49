// A room reads no clock. Its caller passes the time in.
#pragma once

#include <chrono>

namespace isostep::service {

using Duration = std::chrono::nanoseconds;
/// On a monotonic clock, since any fixed moment.
using Time = std::chrono::nanoseconds;

}  // namespace isostep::service
