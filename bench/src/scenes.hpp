// The scenes restate the benchmark of Box3D (Erin Catto, MIT licence, commit 30c67b5), so that both
// engines can be timed on the same work. The limits leave a margin around Box3D's own figures.
#pragma once

#include "isostep/bench/benchmark.hpp"

namespace isostep::bench {

Benchmark large_pyramid();
Benchmark many_pyramids();

/// A scene with the settings that all share, and a square ground whose top is at y = 0.
Scene scene_with_ground(float half_width_m);

}  // namespace isostep::bench
