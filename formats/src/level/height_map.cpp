// A height map as a level: one static body, with as many height fields as it needs.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "level/readers.hpp"
#include "level/samples.hpp"

namespace isostep::formats {
namespace {

constexpr std::size_t cells_per_side = limits::max_height_field_side - 1;

/// The one that starts at this sample. A cell is a hole if any of its corners is.
HeightField field_at(const LevelBuilder& builder, const Samples& samples, std::size_t column,
                     std::size_t row) {
    const HeightMapOptions& options = builder.options().height_map;
    const auto side = [](std::size_t left) {
        return static_cast<std::uint32_t>(std::min(left, cells_per_side + 1));
    };
    HeightField field{.columns = side(samples.columns - column),
                      .rows = side(samples.rows - row),
                      .spacing = narrowed(options.spacing * builder.unit())};
    const auto is_hole = [&](std::size_t at) {
        return samples.values[at] == options.hole_value ||
               (!samples.transparent.empty() && samples.transparent[at]);
    };
    const double height = options.height * builder.unit();
    for (std::uint32_t r = 0; r < field.rows; ++r) {
        for (std::uint32_t c = 0; c < field.columns; ++c) {
            const std::size_t at = (row + r) * samples.columns + column + c;
            const std::size_t below = at + samples.columns;
            field.heights.push_back(
                narrowed(samples.values[at] * height / samples.greatest_possible));
            if (r + 1 < field.rows && c + 1 < field.columns &&
                (is_hole(at) || is_hole(at + 1) || is_hole(below) || is_hole(below + 1))) {
                field.holes.push_back(r * (field.columns - 1) + c);
            }
        }
    }
    return field;
}

void add_ground(LevelBuilder& builder, const Samples& samples) {
    const HeightMapOptions& options = builder.options().height_map;
    if (options.hole_value > samples.greatest_possible) {
        throw Refusal{"", fmt::format("has samples up to {}, so none can have the hole_value",
                                      samples.greatest_possible)};
    }
    if (options.hole_value &&
        std::ranges::find(samples.values, *options.hole_value) == samples.values.end()) {
        builder.warn("no sample has the hole_value");
    }
    if (!samples.doubt.empty()) {
        builder.warn("it may be damaged: " + samples.doubt);
    }
    if (samples.is_coloured) {
        builder.warn("it has colours, and only red is taken for the height");
    }
    builder.mention(fmt::format("its {} by {} samples are put {} apart, and {} is {} high",
                                samples.columns, samples.rows, options.spacing * builder.unit(),
                                samples.greatest_possible, options.height * builder.unit()));
    builder.count_vertices(samples.values.size());
    const std::size_t body = builder.add_body(builder.file().stem().string(), BodyType::static_body,
                                              builder.placement(), "");
    for (std::size_t row = 0; row + 1 < samples.rows; row += cells_per_side) {
        builder.report(0.3 + 0.7 * static_cast<double>(row) / static_cast<double>(samples.rows));
        for (std::size_t column = 0; column + 1 < samples.columns; column += cells_per_side) {
            HeightField field = field_at(builder, samples, column, row);
            if (field.holes.size() == std::size_t{field.columns - 1} * (field.rows - 1)) {
                continue;
            }
            const Vec3 corner = narrowed(glm::dvec3(column, 0, row) * double{field.spacing});
            builder.add_shape(body, {.geometry = builder.add_asset({std::move(field)}, ""),
                                     .position = corner,
                                     .material = builder.options().material});
        }
    }
}

Samples read_raw(std::string_view bytes, const HeightMapOptions& options, std::size_t max_side) {
    const std::size_t count = bytes.size() / 2;
    const auto square = static_cast<std::size_t>(std::sqrt(static_cast<double>(count)));
    Samples samples{.columns = options.columns != 0 ? options.columns : square};
    samples.rows = options.columns != 0 ? count / options.columns : square;
    if (2 * samples.columns * samples.rows != bytes.size()) {
        throw Refusal{
            "", options.columns != 0
                    ? fmt::format("has {} bytes, which are no whole rows of {} 16-bit samples",
                                  bytes.size(), options.columns)
                    : fmt::format(
                          "has {} bytes, which are no square of 16-bit samples; give its columns",
                          bytes.size())};
    }
    check_sides(samples.columns, samples.rows, max_side);
    const std::size_t high = options.big_endian ? 0 : 1;
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        samples.values.push_back(
            static_cast<std::uint16_t>(static_cast<unsigned char>(bytes[at + high]) * 256 +
                                       static_cast<unsigned char>(bytes[at + 1 - high])));
    }
    return samples;
}

}  // namespace

void check_sides(std::size_t columns, std::size_t rows, std::size_t max_side) {
    if (std::min(columns, rows) < 2 || std::max(columns, rows) > max_side) {
        throw Refusal{"", fmt::format("has {} by {} samples, and each must be from 2 to "
                                      "max_height_map_side, {}",
                                      columns, rows, max_side)};
    }
}

Status add_png(LevelBuilder& builder, std::string bytes) {
    if (const HeightMapOptions& options = builder.options().height_map;
        options.columns != 0 || options.big_endian) {
        throw Refusal{"", "is a PNG file, and only a raw one takes columns or big_endian"};
    }
    add_ground(builder, read_png(std::exchange(bytes, {}), builder.limits().max_height_map_side));
    return {};
}

Status add_raw(LevelBuilder& builder, std::string bytes) {
    add_ground(builder, read_raw(std::exchange(bytes, {}), builder.options().height_map,
                                 builder.limits().max_height_map_side));
    return {};
}

}  // namespace isostep::formats
