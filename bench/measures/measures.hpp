// The measures that need only the engine. Each has a file, which gives its method.
#pragma once

#include "isostep/scene.hpp"
#include "program.hpp"

namespace isostep::bench {

Measure saves();
Measure rollback();
Measure serial_share();
Measure small_world();
Measure batch();
Measure scaling();

/// Twenty bodies of mixed shapes that never sleep. They lie in their pit after `landing_ticks`.
Scene twenty_bodies(std::uint64_t seed);
inline constexpr std::uint32_t landing_ticks = 90;

}  // namespace isostep::bench
