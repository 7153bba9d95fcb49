// Measures of a solved scene that several benchmarks share. Lengths are in metres.
#pragma once

#include <vector>

#include "isostep/world.hpp"

namespace isostep::bench {

/// The height of the highest dynamic body's origin.
double top_height(const std::vector<BodyState>& bodies);

/// The farthest that any body has moved in the level plane. Both lists hold the same bodies.
double largest_sideways_move(const std::vector<BodyState>& start,
                             const std::vector<BodyState>& end);

/// The mean, over shape pairs with a contact point, of the deepest overlap, or 0 if they are apart.
double mean_depth(const std::vector<ContactState>& contacts);

/// How many dynamic bodies have state that is not finite, or an origin below `ground_height`.
double lost_body_count(const std::vector<BodyState>& bodies, double ground_height);

}  // namespace isostep::bench
