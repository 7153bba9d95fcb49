// The portable snapshot: the late-join and storage path.
#pragma once

#include <string>
#include <string_view>

#include "snapshot/contents.hpp"

namespace isostep {

struct Simulation;

/// The contents' own checksum is not used.
std::string encode_snapshot(SnapshotContents contents);

/// Checks the checksum and the format version, and reads the records without checking them.
Result<SnapshotContents> decode_snapshot(std::string_view bytes);

/// Replaces the simulation's state, unless the bytes are refused.
Status load_snapshot(std::string_view bytes, Simulation& simulation);

}  // namespace isostep
