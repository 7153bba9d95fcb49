// What both ends put in a `TickAccount`, in the same way.
#pragma once

#include "isostep/play_audit.hpp"

namespace isostep::audit {

/// By the order of `Section`.
std::vector<Hash> section_hashes(const Inventory& inventory);
Hash sum_of(const std::vector<Hash>& hashes);

/// `frame` has the rules' commands, if there were any. `world` has run it.
void account_for(const Frame& frame, const World& world, play::TickAccount& account);

}  // namespace isostep::audit
