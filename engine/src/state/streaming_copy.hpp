#pragma once

#include <cstddef>

namespace isostep {

/// Copies bytes that may never be read again. Where the processor can, it writes past the caches,
/// so it neither fetches what it overwrites nor drives out what the next tick needs.
void copy_past_caches(std::byte* to, const std::byte* from, std::size_t size);

}  // namespace isostep
