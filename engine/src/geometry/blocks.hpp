// Points and planes in blocks of four, a column to each coordinate, and the searches over them.
//
// Each inner loop does the same to every slot of a block, so the compiler turns it into vector
// instructions without changing a bit of the result. A last block is filled with repeats.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "math/vector.hpp"

namespace isostep::geometry {

inline constexpr std::size_t block_size = 4;

constexpr std::size_t blocks_for(std::size_t count) {
    return (count + block_size - 1) / block_size;
}

using Column = std::array<float, block_size>;

struct alignas(sizeof(Column)) VectorBlock {
    Column x{};
    Column y{};
    Column z{};

    [[nodiscard]] Vec3 get(std::size_t slot) const { return {x[slot], y[slot], z[slot]}; }

    void set(std::size_t slot, const Vec3& value) {
        x[slot] = value.x;
        y[slot] = value.y;
        z[slot] = value.z;
    }

    [[nodiscard]] Column dots(const Vec3& with) const {
        Column result{};
        for (std::size_t slot = 0; slot < block_size; ++slot) {
            result[slot] = x[slot] * with.x + y[slot] * with.y + z[slot] * with.z;
        }
        return result;
    }
};

struct Plane {
    /// Outward, of unit length.
    Vec3 normal{};
    float offset = 0;

    [[nodiscard]] float height_of(const Vec3& point) const { return dot(normal, point) - offset; }
};

struct PlaneBlock {
    VectorBlock normals{};
    Column offsets{};

    [[nodiscard]] Column heights_of(const Vec3& point) const {
        Column heights = normals.dots(point);
        for (std::size_t slot = 0; slot < block_size; ++slot) {
            heights[slot] -= offsets[slot];
        }
        return heights;
    }
};

inline Column greater_of(const Column& a, const Column& b) {
    Column result{};
    for (std::size_t slot = 0; slot < block_size; ++slot) {
        result[slot] = max(a[slot], b[slot]);
    }
    return result;
}

inline float greatest(const Column& values) {
    return max(max(values[0], values[1]), max(values[2], values[3]));
}

/// The greatest of the values that `measure` gives for each block. There must be a block.
template <class Block, class Measure>
inline float greatest(std::span<const Block> blocks, const Measure& measure) {
    Column best = measure(blocks[0]);
    for (const Block& block : blocks.subspan(1)) {
        best = greater_of(measure(block), best);
    }
    return greatest(best);
}

struct Peak {
    std::uint32_t index = 0;
    float value = 0;
};

/// As `greatest`, with the first place that has the value: never one of the repeats.
template <class Block, class Measure>
inline Peak peak(std::span<const Block> blocks, const Measure& measure) {
    Column best = measure(blocks[0]);
    // The index of the block that gave each slot's best, as a float to stay in the same registers.
    Column starts{};
    float start = 0;
    for (const Block& block : blocks.subspan(1)) {
        const Column values = measure(block);
        start += block_size;
        // Apart from the maxima, or the compiler shares their comparison and makes a branch of it.
        Column marks{};
        for (std::size_t slot = 0; slot < block_size; ++slot) {
            marks[slot] = values[slot] > best[slot] ? start : 0.0F;
        }
        starts = greater_of(marks, starts);
        best = greater_of(values, best);
    }
    const float value = greatest(best);
    constexpr Column slots{0, 1, 2, 3};
    constexpr float nowhere = 1e6F;
    Column places{};
    for (std::size_t slot = 0; slot < block_size; ++slot) {
        places[slot] = starts[slot] + slots[slot] + (best[slot] < value ? nowhere : 0.0F);
    }
    const float place = min(min(places[0], places[1]), min(places[2], places[3]));
    return {static_cast<std::uint32_t>(place), value};
}

}  // namespace isostep::geometry
