#include "json_text.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>

namespace isostep::formats {
namespace {

namespace utf = boost::locale::utf;
using namespace std::string_view_literals;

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

std::optional<TextError> blank_out_extras(std::string& text) {
    // The comma that was the last token, if it follows a value. `[,]` must stay an error.
    char* open_comma = nullptr;
    bool after_value = false;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = std::string_view(text).substr(at);
        const std::size_t filler = filler_size(rest);
        if (filler == std::string_view::npos) {
            return TextError{.line = line_at(text, at), .message = "has a /* with no */ after it"};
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

std::optional<TextError> check_utf8(const std::string& text) {
    for (auto next = text.cbegin(); next != text.cend();) {
        const auto offset = static_cast<std::size_t>(next - text.cbegin());
        const utf::code_point letter = utf::utf_traits<char>::decode(next, text.cend());
        // The parser would take a NUL for the end of the text, and ignore the rest.
        if (letter == 0) {
            return TextError{.line = line_at(text, offset),
                             .message = "holds a NUL byte, so it is not JSON text"};
        }
        if (!utf::is_valid_codepoint(letter)) {
            return TextError{.line = line_at(text, offset),
                             .message = "holds a byte that is not UTF-8; save the file as UTF-8"};
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<TextError> make_strict_json(std::string& text) {
    if (auto error = decode_text(text)) {
        return error;
    }
    if (auto error = blank_out_extras(text)) {
        return error;
    }
    if (text.find_first_not_of(" \n") == std::string::npos) {
        return TextError{.message = "is empty, where a JSON object should be"};
    }
    // Last, so that a comment may be in any code page.
    return check_utf8(text);
}

}  // namespace isostep::formats
