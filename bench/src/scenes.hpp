// The scenes restate the benchmark of Box3D (Erin Catto, MIT licence, commit 30c67b5), so that both
// engines can be timed on the same work. The limits leave a margin around Box3D's own figures.
#pragma once

#include "isostep/bench/benchmark.hpp"

namespace isostep::bench {

Benchmark large_pyramid();
Benchmark many_pyramids();
Benchmark joint_grid();
Benchmark junkyard();
Benchmark convex_pile();
Benchmark washer();
Benchmark rain();
Benchmark trees100();
Benchmark trees50();
Benchmark trees25();
Benchmark large_world();

/// Where bodies may sleep, this share of Box3D's mean count of awake bodies must be awake here.
inline constexpr double min_awake_share = 0.85;

/// Box3D's benchmark asks for no contact events.
inline constexpr Settings shared_settings{
    .gravity = {0, -10, 0}, .tick_rate = 60, .substeps = 4, .contact_events = false};

/// A scene with the shared settings, and a square ground whose top is at y = 0.
Scene scene_with_ground(float half_width_m);

/// Box3D's schedules count steps from 0.
inline Tick step_of(const Frame& frame) { return frame.tick - 1; }

}  // namespace isostep::bench
