// Zstandard, for snapshots on their way to a replica. Link isostep::envelope.
#pragma once

#include <string>
#include <string_view>

#include "isostep/status.hpp"

namespace isostep {

std::string compress(std::string_view bytes);
/// Fails unless it comes to exactly `plain_bytes`, and allocates no more than that.
Result<std::string> decompress(std::string_view bytes, std::size_t plain_bytes);

}  // namespace isostep
