#include "geometry/surface/height_grid.hpp"

#include <algorithm>
#include <limits>

namespace isostep::geometry {
namespace {

constexpr float huge = std::numeric_limits<float>::max();

double spread_of(float a, float b, float c, float d) {
    return max(max(a, b), max(c, d)) - min(min(a, b), min(c, d));
}

}  // namespace

HeightGrid::HeightGrid(const HeightField& field)
    : columns_(field.columns),
      rows_(field.rows),
      spacing_(field.spacing),
      heights_(field.heights),
      cells_(std::size_t{columns_ - 1} * (rows_ - 1)) {
    for (std::size_t cell = 0; cell < field.cell_materials.size(); ++cell) {
        cells_[cell].material = static_cast<std::uint8_t>(field.cell_materials[cell]);
    }
    for (const std::uint32_t cell : field.holes) {
        cells_[cell].bend = hole;
    }
    mark_bends();
    // The root is above the leaves, however small the field.
    while (levels_.size() < 2 || levels_.back().ranges.size() > 1) {
        add_level();
    }
}

Branches HeightGrid::branches(std::uint32_t node) const {
    Branches branches;
    for (std::uint32_t slot = 0; slot < block_size; ++slot) {
        const Square square = Square::unpacked(node).quarter(slot);
        const Range range = range_of(square);
        if (range.lower > range.upper) {
            continue;
        }
        const auto line = [&](std::uint32_t place, std::uint32_t samples) {
            return static_cast<float>(std::min(place << square.level, samples - 1));
        };
        branches.set(
            slot,
            {{line(square.column, columns_), range.lower, line(square.row, rows_)},
             {line(square.column + 1, columns_), range.upper, line(square.row + 1, rows_)}},
            square.packed() | (square.level == 1 ? leaf_link : 0));
    }
    return branches;
}

std::uint32_t HeightGrid::cell_count() const {
    return static_cast<std::uint32_t>(std::count_if(
        cells_.begin(), cells_.end(), [](const Cell& cell) { return cell.bend != hole; }));
}

/// Two normals differ by no more than the gradients of their triangles do.
Bend HeightGrid::bend_at(std::uint32_t column, std::uint32_t row) const {
    const std::uint32_t left = column - 1;
    const std::uint32_t back = row - 1;
    if (!has_cell(column, row) || !has_cell(left, row) || !has_cell(column, back) ||
        !has_cell(left, back)) {
        return sharpest_bend;
    }
    const float here = height(column, row);
    const float before = height(left, back);
    const float after = height(column + 1, row + 1);
    const double x = spread_of(height(column + 1, row) - here, here - height(left, row),
                               after - height(column, row + 1), height(column, back) - before);
    const double z = spread_of(height(column, row + 1) - here, here - height(column, back),
                               after - height(column + 1, row), height(left, row) - before);
    return bend_of(sqrt(x * x + z * z) / spacing_);
}

void HeightGrid::mark_bends() {
    std::vector<Bend> back(columns_, sharpest_bend);
    std::vector<Bend> front(columns_, sharpest_bend);
    for (std::uint32_t row = 0; row + 1 < rows_; ++row) {
        for (std::uint32_t column = 1; column < columns_; ++column) {
            front[column] = bend_at(column, row + 1);
            Bend& bend = cells_[row * (columns_ - 1) + column - 1].bend;
            bend =
                std::max({bend, back[column - 1], back[column], front[column - 1], front[column]});
        }
        back.swap(front);
    }
}

HeightGrid::Range HeightGrid::range_of(const Square& square) const {
    const auto [level, column, row] = square;
    if (level == 0 && has_cell(column, row)) {
        const auto [lower, upper] =
            std::minmax({height(column, row), height(column + 1, row), height(column, row + 1),
                         height(column + 1, row + 1)});
        return {lower, upper};
    }
    if (level == 0 || column << level >= columns_ - 1 || row << level >= rows_ - 1) {
        return {huge, -huge};
    }
    const Level& stored = levels_[level - 1];
    return stored.ranges[row * stored.columns + column];
}

void HeightGrid::add_level() {
    const auto number = static_cast<std::uint32_t>(levels_.size() + 1);
    const std::uint32_t rows = ((rows_ - 2) >> number) + 1;
    Level level{((columns_ - 2) >> number) + 1};
    level.ranges.reserve(std::size_t{rows} * level.columns);
    for (std::uint32_t row = 0; row < rows; ++row) {
        for (std::uint32_t column = 0; column < level.columns; ++column) {
            Range range{huge, -huge};
            for (std::uint32_t slot = 0; slot < block_size; ++slot) {
                const Range part = range_of(Square{number, column, row}.quarter(slot));
                range = {min(range.lower, part.lower), max(range.upper, part.upper)};
            }
            level.ranges.push_back(range);
        }
    }
    levels_.push_back(std::move(level));
}

}  // namespace isostep::geometry
