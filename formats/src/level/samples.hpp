// The samples of a height map, and the files that hold them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace isostep::formats {

struct Samples {
    std::size_t columns = 0;
    std::size_t rows = 0;
    /// Row by row.
    std::vector<std::uint16_t> values{};
    std::uint16_t greatest_possible = 65'535;
    /// Empty, or for each sample whether it is more than half transparent.
    std::vector<bool> transparent{};
    /// Its channels differ, and the values are those of red.
    bool is_coloured = false;
    /// The last fault that the decoder passed over.
    std::string doubt{};
};

/// The numbers as they are stored, with no gamma applied. It throws a `Refusal`.
Samples read_png(std::string_view bytes, std::size_t max_side);

/// Throws a `Refusal` unless each is from 2 to `max_side`.
void check_sides(std::size_t columns, std::size_t rows, std::size_t max_side);

}  // namespace isostep::formats
