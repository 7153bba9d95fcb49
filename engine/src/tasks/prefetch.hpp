#pragma once

#include <cstddef>

namespace isostep {

inline constexpr std::size_t cache_line_bytes = 64;

/// Asks for an object's memory ahead of its use, so that the waits for several overlap.
template <class T>
inline void prefetch(const T& object) {
    const char* const first = reinterpret_cast<const char*>(&object);
#pragma GCC unroll 8
    for (std::size_t offset = 0; offset < sizeof(T); offset += cache_line_bytes) {
        __builtin_prefetch(first + offset);
    }
    if constexpr (sizeof(T) > alignof(T)) {
        __builtin_prefetch(first + sizeof(T) - 1);
    }
}

/// For a sweep over a list, at `index`. The processor's own fetching ahead stops at the end of each
/// page, which with records of this size is often. Past the end of the list, it is the last item.
template <class List>
inline const auto& item_ahead(const List& list, std::size_t index) {
    const std::size_t later = index + 2048 / sizeof(list[0]);
    return list[later < list.size() ? later : list.size() - 1];
}

}  // namespace isostep
