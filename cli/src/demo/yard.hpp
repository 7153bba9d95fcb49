// The scene of `demo --play`: cars, and things to knock over.
#pragma once

#include "isostep/scene.hpp"

namespace isostep::cli {

inline constexpr SeatId yard_seats = 6;

/// Seat `i` drives body `i`.
Scene yard();

}  // namespace isostep::cli
