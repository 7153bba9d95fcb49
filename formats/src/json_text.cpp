#include "json_text.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cstdint>
#include <iterator>
#include <utility>

namespace isostep::formats {
namespace {

namespace utf = boost::locale::utf;
using namespace std::string_view_literals;

struct Encoding {
    std::size_t unit_bytes = 1;
    bool big_endian = false;
};

// JSON starts with an ASCII character, so without a mark the zero bytes tell the encoding.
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
std::optional<JsonError> recode_as_utf8(std::string& text, bool big_endian) {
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
    return JsonError{.line = line_at(text, text.size()),
                     .message = "is not valid UTF-" + std::to_string(8 * sizeof(Unit)) + " text"};
}

void replace_lone_carriage_returns(std::string& text) {
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\r' && text[i + 1] != '\n') {
            text[i] = '\n';
        }
    }
}

/// The size of the string literal that `text` starts with.
std::size_t string_size(std::string_view text) {
    std::size_t size = 1;
    while (size < text.size() && text[size] != '"') {
        size += text[size] == '\\' ? 2 : 1;
    }
    return std::min(size + 1, text.size());
}

/// The size of what `text` starts with, if that means no more than a space does. Otherwise 0.
std::size_t filler_size(std::string_view text) {
    if (text.starts_with("//") || text.starts_with("```")) {
        return std::min(text.find('\n'), text.size());
    }
    if (text.starts_with("/*")) {
        const std::size_t end = text.find("*/", 2);
        return end == std::string_view::npos ? std::string_view::npos : end + 2;
    }
    for (const std::string_view space : {" "sv, "\n"sv, "\r"sv, "\t"sv, "\u00A0"sv, "\uFEFF"sv}) {
        if (text.starts_with(space)) {
            return space.size();
        }
    }
    return 0;
}

std::optional<JsonError> blank_out_extras(std::string& text) {
    // The comma that was the last token, if it follows a value. `[,]` must stay an error.
    char* open_comma = nullptr;
    bool after_value = false;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = std::string_view(text).substr(at);
        const std::size_t filler = filler_size(rest);
        if (filler == std::string_view::npos) {
            return JsonError{.line = line_at(text, at), .message = "has a /* with no */ after it"};
        }
        if (filler > 0) {
            for (const std::size_t end = at + filler; at < end; ++at) {
                text[at] = text[at] == '\n' ? '\n' : ' ';
            }
            continue;
        }
        const char first = rest.front();
        if (open_comma != nullptr && (first == ']' || first == '}')) {
            *open_comma = ' ';
        }
        open_comma = first == ',' && after_value ? &text[at] : nullptr;
        after_value = "[{,:"sv.find(first) == std::string_view::npos;
        at += first == '"' ? string_size(rest) : 1;
    }
    return std::nullopt;
}

std::optional<JsonError> check_utf8(const std::string& text) {
    for (auto next = text.cbegin(); next != text.cend();) {
        const auto offset = static_cast<std::size_t>(next - text.cbegin());
        const utf::code_point letter = utf::utf_traits<char>::decode(next, text.cend());
        // The parser would take a NUL for the end of the text, and ignore the rest.
        if (letter == 0) {
            return JsonError{.line = line_at(text, offset),
                             .message = "holds a NUL byte, so it is not JSON text"};
        }
        if (!utf::is_valid_codepoint(letter)) {
            return JsonError{.line = line_at(text, offset),
                             .message = "holds a byte that is not UTF-8; save the file as UTF-8"};
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<JsonError> make_strict_json(std::string& text) {
    if (const Encoding encoding = detect_encoding(text); encoding.unit_bytes > 1) {
        auto* recode =
            encoding.unit_bytes == 2 ? recode_as_utf8<char16_t> : recode_as_utf8<char32_t>;
        if (auto error = recode(text, encoding.big_endian)) {
            return error;
        }
    }
    replace_lone_carriage_returns(text);
    if (auto error = blank_out_extras(text)) {
        return error;
    }
    if (text.find_first_not_of(" \n") == std::string::npos) {
        return JsonError{.message = "is empty, where a JSON object should be"};
    }
    // Last, so that a comment may be in any code page.
    return check_utf8(text);
}

std::size_t line_at(std::string_view text, std::size_t offset) {
    return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

}  // namespace isostep::formats
