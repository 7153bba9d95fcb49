// From a file's bytes, however an editor saved them, to text; and the place of an error in it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "isostep/status.hpp"

namespace isostep::formats {

/// What is wrong with a text, and where.
struct TextError {
    std::size_t line = 1;
    /// Such as `bodies[1].name`. Empty for the line or the text as a whole.
    std::string path{};
    std::string message{};
};

Status check_size(const std::string& name, std::uintmax_t size_bytes, std::size_t max_bytes,
                  const char* limit = "max_bytes");

/// Refuses a larger file unread. A pipe has no size to ask for and may never end, so of that it
/// returns a little more than `max_bytes`.
Result<std::string> read_bytes(const std::filesystem::path& path, std::size_t max_bytes,
                               const char* limit = "max_bytes");
/// For a file that another may have named. It refuses a pipe or a terminal, which could wait for
/// ever.
Result<std::string> read_named_file(const std::filesystem::path& path, std::size_t max_bytes,
                                    const char* limit = "max_bytes");
/// Where a name in a file of `folder` leads. It may have been written on Windows.
std::filesystem::path path_from(const std::filesystem::path& folder, std::string name);

/// Turns UTF-16 and UTF-32 into UTF-8, and ends every line with `\n` or `\r\n`.
[[nodiscard]] std::optional<TextError> decode_text(std::string& text);

/// The line that holds the byte at `offset`, counted from 1.
std::size_t line_at(std::string_view text, std::size_t offset);

/// Its `field` is the place: `ball.json:7: bodies[1].name`.
Status status_of(const std::string& name, const TextError& error);

}  // namespace isostep::formats
