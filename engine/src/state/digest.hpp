// An entity's digest: one XXH3 call over its fields, packed as little-endian bits with no padding,
// and seeded with its section.
#pragma once

#include "isostep/hash.hpp"
#include "state/records.hpp"

namespace isostep {

Hash digest(const HeaderRecord& header);
Hash digest(const GameState& game);
Hash digest(const BodyRecord& body);
Hash digest(const NameRecord& name);
Hash digest(const ShapeRecord& shape);
Hash digest(const SeatState& seat);
Hash digest(const TargetRecord& target);
Hash digest(const ProxyRecord& proxy);
Hash digest(const PairRecord& pair);
Hash digest(const ContactRecord& contact);
Hash digest(const JointDef& joint);
Hash digest(const JointLoadRecord& load);
Hash digest(const OverlapRecord& overlap);

}  // namespace isostep
