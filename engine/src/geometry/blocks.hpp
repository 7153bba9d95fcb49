// Points, planes and boxes in blocks of four, a column to each coordinate, and the searches over
// them. A last block of points or planes is filled with repeats.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "math/aabb.hpp"
#include "math/column.hpp"

namespace isostep::geometry {

constexpr std::size_t blocks_for(std::size_t count) {
    return (count + block_size - 1) / block_size;
}

struct VectorBlock {
    Column x{};
    Column y{};
    Column z{};

    static VectorBlock of(const Vec3& all) {
        return {column_of(all.x), column_of(all.y), column_of(all.z)};
    }

    [[nodiscard]] Vec3 get(std::size_t slot) const { return {x[slot], y[slot], z[slot]}; }

    void set(std::size_t slot, const Vec3& value) {
        set_slot(x, slot, value.x);
        set_slot(y, slot, value.y);
        set_slot(z, slot, value.z);
    }

    [[nodiscard]] Column dots(const Vec3& with) const {
        return x * with.x + y * with.y + z * with.z;
    }
};

struct BoxBlock {
    VectorBlock lower{};
    VectorBlock upper{};

    static BoxBlock of(const Aabb& all) {
        return {VectorBlock::of(all.lower), VectorBlock::of(all.upper)};
    }

    [[nodiscard]] Aabb box(std::size_t slot) const { return {lower.get(slot), upper.get(slot)}; }

    void set(std::size_t slot, const Aabb& box) {
        lower.set(slot, box.lower);
        upper.set(slot, box.upper);
    }

    [[nodiscard]] Aabb bounds() const {
        return {{least(lower.x), least(lower.y), least(lower.z)},
                {greatest(upper.x), greatest(upper.y), greatest(upper.z)}};
    }

    /// Slot by slot.
    [[nodiscard]] ColumnMask overlaps(const BoxBlock& other) const {
        return ((lower.x <= other.upper.x) & (other.lower.x <= upper.x)) &
               ((lower.y <= other.upper.y) & (other.lower.y <= upper.y)) &
               ((lower.z <= other.upper.z) & (other.lower.z <= upper.z));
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
        return normals.dots(point) - offsets;
    }
};

/// The greatest of the values that `measure` gives for each block. There must be a block.
template <class Block, class Measure>
inline float greatest_over(std::span<const Block> blocks, const Measure& measure) {
    Column best = measure(blocks[0]);
    for (const Block& block : blocks.subspan(1)) {
        best = max(measure(block), best);
    }
    return greatest(best);
}

struct Peak {
    std::uint32_t index = 0;
    float value = 0;
};

/// As `greatest_over`, with the first place that has the value: never one of the repeats.
template <class Block, class Measure>
inline Peak peak(std::span<const Block> blocks, const Measure& measure) {
    Column best = measure(blocks[0]);
    // The index of the block that gave each slot's best, as a float to stay in the same registers.
    Column starts{};
    float start = 0;
    for (const Block& block : blocks.subspan(1)) {
        const Column values = measure(block);
        start += block_size;
        // Apart from the maximum, or the compiler shares the comparison and blends both.
        starts = max(best < values ? column_of(start) : Column{}, starts);
        best = max(values, best);
    }
    const float value = greatest(best);
    constexpr float nowhere = 1e6F;
    const Column places =
        starts + Column{0, 1, 2, 3} + (best < value ? column_of(nowhere) : Column{});
    return {static_cast<std::uint32_t>(least(places)), value};
}

}  // namespace isostep::geometry
