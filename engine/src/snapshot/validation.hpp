#pragma once

#include "snapshot/contents.hpp"

namespace isostep {

/// Checks the values of contents that came from outside, and that the durable records fit together.
/// `rebuild` checks the rest, since that needs the state.
Status validate(const SnapshotContents& contents);

}  // namespace isostep
