// A resting scene of any size.
#pragma once

#include <cstdint>

#include "isostep/scene.hpp"

namespace isostep::bench {

/// `count` pyramids of 55 cubes that never sleep, in a square on one static ground. The cubes and
/// the settings are those of the benchmark `many_pyramids`.
Scene pyramids(std::uint32_t count);

}  // namespace isostep::bench
