#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isostep/vectors.hpp"

namespace isostep::geometry {

/// For each vertex, the one that stands for it: the first that stands for itself and is within
/// `distance`. So no vertex moves farther than that, however many lie in a chain.
std::vector<std::uint32_t> weld(std::span<const Vec3> vertices, double distance);

}  // namespace isostep::geometry
