#pragma once

#include "inventory/leaves.hpp"
#include "isostep/inventory.hpp"

namespace isostep {

/// Compares the leaves of two records of one type by their bits. Each result is a copy of `entity`
/// with a field and its values.
std::vector<Difference> diff_leaves(const std::vector<Leaf>& first, const std::vector<Leaf>& second,
                                    const Difference& entity);

}  // namespace isostep
