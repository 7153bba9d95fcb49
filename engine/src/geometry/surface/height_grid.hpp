// A cooked height field: the heights, and a pyramid of their ranges over squares of cells. Boxes
// and triangles are made as they are asked for. Stored x and z are the column and the row.
#pragma once

#include <vector>

#include "geometry/surface/facet.hpp"
#include "isostep/geometry.hpp"

namespace isostep::geometry {

class HeightGrid {
public:
    /// The field must be valid.
    explicit HeightGrid(const HeightField& field);

    [[nodiscard]] Vec3d unit() const { return {spacing_, 1, spacing_}; }
    [[nodiscard]] std::uint32_t root() const {
        return Square{static_cast<std::uint32_t>(levels_.size())}.packed();
    }
    [[nodiscard]] Branches branches(std::uint32_t node) const;
    /// Of those that are no holes.
    [[nodiscard]] std::uint32_t cell_count() const;

    template <class Visit>
    void for_each_in(std::uint32_t leaf, const Visit& visit) const {
        const Square square = Square::unpacked(leaf);
        for (std::uint32_t slot = 0; slot < block_size; ++slot) {
            const auto [level, column, row] = square.quarter(slot);
            if (!has_cell(column, row)) {
                continue;
            }
            const std::uint32_t number = row * (columns_ - 1) + column;
            const Cell cell = cells_[number];
            const Vec3 first = sample(column, row);
            const Vec3 opposite = sample(column + 1, row + 1);
            visit(Facet{
                {first, sample(column, row + 1), opposite}, 2 * number, cell.material, cell.bend});
            visit(Facet{{first, opposite, sample(column + 1, row)},
                        2 * number + 1,
                        cell.material,
                        cell.bend});
        }
    }

private:
    /// Has 2 to the power of `level` cells on a side, and is placed in units of that.
    struct Square {
        std::uint32_t level = 0;
        std::uint32_t column = 0;
        std::uint32_t row = 0;

        [[nodiscard]] Square quarter(std::uint32_t slot) const {
            return {level - 1, 2 * column + slot % 2, 2 * row + slot / 2};
        }
        [[nodiscard]] std::uint32_t packed() const { return level << 24U | row << 12U | column; }
        static Square unpacked(std::uint32_t bits) {
            return {bits >> 24U, bits & 0xfffU, (bits >> 12U) & 0xfffU};
        }
    };

    struct Cell {
        std::uint8_t material = 0;
        /// Or `hole`.
        Bend bend = 0;
    };
    static constexpr Bend hole = sharpest_bend + 1;

    /// Over holes alone, the lower end is above the upper.
    struct Range {
        float lower = 0;
        float upper = 0;
    };

    struct Level {
        std::uint32_t columns = 0;
        std::vector<Range> ranges{};
    };

    [[nodiscard]] float height(std::uint32_t column, std::uint32_t row) const {
        return heights_[row * columns_ + column];
    }
    [[nodiscard]] Vec3 sample(std::uint32_t column, std::uint32_t row) const {
        return {static_cast<float>(column), height(column, row), static_cast<float>(row)};
    }
    [[nodiscard]] bool has_cell(std::uint32_t column, std::uint32_t row) const {
        return column < columns_ - 1 && row < rows_ - 1 &&
               cells_[row * (columns_ - 1) + column].bend != hole;
    }

    [[nodiscard]] Bend bend_at(std::uint32_t column, std::uint32_t row) const;
    [[nodiscard]] Range range_of(const Square& square) const;
    void mark_bends();
    void add_level();

    std::uint32_t columns_;
    std::uint32_t rows_;
    float spacing_;
    std::vector<float> heights_;
    std::vector<Cell> cells_;
    /// From level 1, that of the leaves, to that of the root.
    std::vector<Level> levels_;
};

}  // namespace isostep::geometry
