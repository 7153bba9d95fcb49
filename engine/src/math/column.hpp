// Four floats in one register, for the searches of collision detection. It is the compilers' vector
// extension, so it needs no dispatch: every target has four lanes, or computes them one by one.
// Each slot gets the bits that a plain float would.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "math/scalar.hpp"

namespace isostep {

inline constexpr std::size_t block_size = 4;

using Column [[gnu::vector_size(block_size * sizeof(float))]] = float;
/// What comparing two columns gives: all ones in each slot where it holds.
using ColumnMask = decltype(Column{} < Column{});

inline Column column_of(float value) { return Column{value, value, value, value}; }

/// From four floats that lie side by side, at any alignment.
inline Column column_at(const void* first) {
    Column column;
    std::memcpy(&column, first, sizeof(column));
    return column;
}

/// Writes those four bytes alone, so threads may set different slots at once. Assigning to
/// `column[slot]` may write all sixteen.
inline void set_slot(Column& column, std::size_t slot, float value) {
    std::memcpy(reinterpret_cast<std::byte*>(&column) + slot * sizeof(float), &value,
                sizeof(float));
}

inline Column min(Column a, Column b) { return a < b ? a : b; }
inline Column max(Column a, Column b) { return a > b ? a : b; }

inline Column abs(Column a) {
    return reinterpret_cast<Column>(reinterpret_cast<ColumnMask>(a) & 0x7FFF'FFFF);
}

inline Column sqrt(Column a) {
#if defined(__SSE__) && !defined(__EMSCRIPTEN__)
    return __builtin_ia32_sqrtps(a);
#else
    return Column{sqrt(a[0]), sqrt(a[1]), sqrt(a[2]), sqrt(a[3])};
#endif
}

/// Bit k is set if the mask holds in slot k.
inline std::uint32_t bits_of(ColumnMask mask) {
#if defined(__SSE__) && !defined(__EMSCRIPTEN__)
    return static_cast<std::uint32_t>(__builtin_ia32_movmskps(reinterpret_cast<Column>(mask)));
#else
    const ColumnMask bits = mask & ColumnMask{1, 2, 4, 8};
    return static_cast<std::uint32_t>((bits[0] | bits[1]) | (bits[2] | bits[3]));
#endif
}

inline constexpr std::uint32_t all_slots = (1U << block_size) - 1;

/// `bits` must not be 0.
inline std::uint32_t lowest_bit(std::uint32_t bits) {
    return static_cast<std::uint32_t>(__builtin_ctz(bits));
}

/// Calls `visit(k)` for each bit k that is set, the lowest first.
template <class Visit>
inline void for_each_bit(std::uint32_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(lowest_bit(bits));
    }
}

inline float greatest(Column values) {
    const Column pairs = max(values, __builtin_shufflevector(values, values, 1, 1, 3, 3));
    return max(pairs, __builtin_shufflevector(pairs, pairs, 2, 2, 2, 2))[0];
}

inline float least(Column values) {
    const Column pairs = min(values, __builtin_shufflevector(values, values, 1, 1, 3, 3));
    return min(pairs, __builtin_shufflevector(pairs, pairs, 2, 2, 2, 2))[0];
}

}  // namespace isostep
