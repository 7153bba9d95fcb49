#pragma once

#include "isostep/hash.hpp"

namespace isostep {

struct State;
class Workers;

/// The root: the kept sums of what rests, plus fresh digests of what is awake.
Hash root_hash(const State& state, const Workers& workers);

/// A node, from fresh digests alone.
Hash range_hash(const State& state, Section section, IdRange ids);

}  // namespace isostep
