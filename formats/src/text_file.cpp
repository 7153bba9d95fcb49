#include "text_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <system_error>

#include "isostep/printable.hpp"

namespace isostep::formats {
namespace {

namespace utf = boost::locale::utf;
using namespace std::string_view_literals;

struct Encoding {
    std::size_t unit_bytes = 1;
    bool big_endian = false;
};

// Every format here starts with an ASCII character, so without a mark the zero bytes tell the
// encoding.
Encoding detect_encoding(std::string_view bytes) {
    if (bytes.size() >= 4 && bytes.starts_with("\0\0"sv)) {
        return {4, true};
    }
    if (bytes.size() >= 4 && bytes.substr(2, 2) == "\0\0"sv) {
        return {4, false};
    }
    if (bytes.size() >= 2 && (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0')) {
        return {2, true};
    }
    if (bytes.size() >= 2 && (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0')) {
        return {2, false};
    }
    return {};
}

template <class Unit>
std::optional<TextError> recode_as_utf8(std::string& text, bool big_endian) {
    std::basic_string<Unit> units(text.size() / sizeof(Unit), Unit{});
    for (std::size_t i = 0; i < units.size() * sizeof(Unit); ++i) {
        const std::size_t place =
            big_endian ? sizeof(Unit) - 1 - (i % sizeof(Unit)) : i % sizeof(Unit);
        const std::uint32_t byte = static_cast<unsigned char>(text[i]);
        units[i / sizeof(Unit)] |= static_cast<Unit>(byte << (8 * place));
    }
    bool valid = text.size() % sizeof(Unit) == 0;
    text.clear();
    for (auto next = units.cbegin(); next != units.cend();) {
        const utf::code_point letter = utf::utf_traits<Unit>::decode(next, units.cend());
        if (!utf::is_valid_codepoint(letter)) {
            valid = false;
            break;
        }
        utf::utf_traits<char>::encode(letter, std::back_inserter(text));
    }
    if (valid) {
        return std::nullopt;
    }
    return TextError{.line = line_at(text, text.size()),
                     .message = "is not valid UTF-" + std::to_string(8 * sizeof(Unit)) + " text"};
}

void replace_lone_carriage_returns(std::string& text) {
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\r' && text[i + 1] != '\n') {
            text[i] = '\n';
        }
    }
}

}  // namespace

Status check_size(const std::string& name, std::uintmax_t size_bytes, std::size_t max_bytes,
                  const char* limit) {
    if (size_bytes > max_bytes) {
        return {Code::invalid_argument, printable(name),
                fmt::format("is larger than {}, {}", limit, max_bytes)};
    }
    return {};
}

Result<std::string> read_bytes(const std::filesystem::path& path, std::size_t max_bytes,
                               const char* limit) {
    std::error_code no_size;
    const std::uintmax_t size = std::filesystem::file_size(path, no_size);
    if (Status status = check_size(path.string(), no_size ? 0 : size, max_bytes, limit);
        !status.ok()) {
        return status;
    }
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    bytes.reserve(no_size ? 0 : size);
    std::array<char, 65'536> block{};
    while (file && bytes.size() <= max_bytes) {
        file.read(block.data(), block.size());
        bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
    }
    if (file.fail() && !file.eof()) {
        const int cause = errno;
        return Status{cause == ENOENT ? Code::not_found : Code::invalid_argument,
                      printable(path.string()),
                      "cannot be read: " + std::generic_category().message(cause)};
    }
    return bytes;
}

Result<std::string> read_named_file(const std::filesystem::path& path, std::size_t max_bytes,
                                    const char* limit) {
    if (path.native().find('\0') != std::string::npos) {
        return Status{Code::invalid_argument, "", "holds a NUL, which no file's name does"};
    }
    std::error_code unknown;
    const std::filesystem::file_status status = std::filesystem::status(path, unknown);
    if (exists(status) && !is_regular_file(status)) {
        return Status{Code::invalid_argument, printable(path.string()),
                      is_directory(status) ? "is a folder, not a file"
                                           : "is a device, a pipe or a socket, not a file"};
    }
    return read_bytes(path, max_bytes, limit);
}

std::filesystem::path path_from(const std::filesystem::path& folder, std::string name) {
    std::ranges::replace(name, '\\', '/');
    return folder / name;
}

std::optional<TextError> decode_text(std::string& text) {
    if (const Encoding encoding = detect_encoding(text); encoding.unit_bytes > 1) {
        auto* recode =
            encoding.unit_bytes == 2 ? recode_as_utf8<char16_t> : recode_as_utf8<char32_t>;
        if (auto error = recode(text, encoding.big_endian)) {
            return error;
        }
    }
    replace_lone_carriage_returns(text);
    return std::nullopt;
}

std::size_t line_at(std::string_view text, std::size_t offset) {
    return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

Status status_of(const std::string& name, const TextError& error) {
    return {Code::invalid_argument,
            fmt::format("{}:{}{}{}", printable(name), error.line, error.path.empty() ? "" : ": ",
                        error.path),
            error.message};
}

}  // namespace isostep::formats
