// A scene to play in, for demonstrations and for tests and measures of the network.
#pragma once

#include <cstdint>

#include "isostep/scene.hpp"

namespace isostep::bench {

/// A walled yard with `cars` cars among `bodies` loose ones, none of which ever sleeps. Seat n
/// drives the body n.
Scene car_yard(std::uint32_t cars, std::uint32_t bodies);

/// Weaves forward, and now and then backs up. It differs from each tick to the next.
Input weaving_input(SeatId seat, Tick tick);

}  // namespace isostep::bench
