// Measures of a solved scene that several benchmarks share. Lengths are in metres, unless a name
// says otherwise.
#pragma once

#include <functional>
#include <vector>

#include "isostep/bench/benchmark.hpp"

namespace isostep::bench {

inline constexpr double mm_per_m = 1000;

/// The height of the highest dynamic body's origin.
double top_height(const std::vector<BodyState>& bodies);

/// The farthest that any body has moved in the level plane. Both lists hold the same bodies.
double largest_sideways_move(const std::vector<BodyState>& start,
                             const std::vector<BodyState>& end);

/// Of the dynamic bodies' centres of mass.
Figure mean_height_m(const World& world, double min, double max);

/// The mean, over shape pairs with a contact point, of the deepest overlap, or 0 if they are apart.
Figure depth_mm(const World& world, double max);

// A gap is the distance between a joint's two anchors. A filter joint has none.
Figure mean_gap_mm(const World& world, double max);
Figure worst_gap_mm(const World& world, double max);

/// How many dynamic bodies have state that is not finite, or a centre of mass below the ground.
/// None may.
Figure lost_bodies(const World& world, const std::function<double(double x, double z)>& ground);
Figure lost_bodies(const World& world, double ground_height);

}  // namespace isostep::bench
