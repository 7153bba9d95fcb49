// From a file's bytes, however an editor saved them, to the text of strict JSON.
#pragma once

#include <optional>
#include <string>

#include "text_file.hpp"

namespace isostep::formats {

/// Decodes the text, and blanks out what people add to JSON: a byte-order mark, comments,
/// trailing commas, no-break spaces and a Markdown fence. Every line keeps its number.
[[nodiscard]] std::optional<TextError> make_strict_json(std::string& text);

}  // namespace isostep::formats
