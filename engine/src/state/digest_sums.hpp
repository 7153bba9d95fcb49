// The sums of the digests of what is hashed on every tick. digest.cpp has them, so that XXH3 is
// part of each loop.
#pragma once

#include <span>

#include "state/entities.hpp"

namespace isostep {

Hash sum_of_digests(std::span<const Body> bodies);
Hash sum_of_digests(std::span<const Proxy> proxies);
Hash sum_of_digests(std::span<const Pair> pairs);
Hash sum_of_digests(std::span<const Contact> contacts);
Hash sum_of_digests(std::span<const JointLoad> loads);

}  // namespace isostep
