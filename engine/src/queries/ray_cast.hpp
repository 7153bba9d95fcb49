#pragma once

#include <optional>

#include "isostep/queries.hpp"

namespace isostep {

struct State;

/// The hit with the least (fraction, id), whatever order the trees offer the shapes in.
std::optional<Hit> first_hit(const State& state, const Ray& ray, std::uint64_t mask);

}  // namespace isostep
