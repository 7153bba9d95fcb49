// From a file's bytes, however an editor saved them, to the text of strict JSON.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace isostep::formats {

/// What is wrong with a JSON text, and where.
struct JsonError {
    std::size_t line = 1;
    /// Such as `bodies[1].name`. Empty for the text as a whole.
    std::string path{};
    std::string message{};
};

/// Turns UTF-16 and UTF-32 into UTF-8, and blanks out what people add to JSON: a byte-order mark,
/// comments, trailing commas, no-break spaces and a Markdown fence. Every line keeps its number.
[[nodiscard]] std::optional<JsonError> make_strict_json(std::string& text);

/// The line that holds the byte at `offset`, counted from 1.
std::size_t line_at(std::string_view text, std::size_t offset);

}  // namespace isostep::formats
