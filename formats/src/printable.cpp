#include "isostep/printable.hpp"

#include <fmt/core.h>

#include <boost/locale/utf.hpp>

namespace isostep {
namespace {

namespace utf = boost::locale::utf;

bool is_printable(utf::code_point letter) {
    const bool is_control = letter < 0x20 || (letter >= 0x7F && letter < 0xA0);
    return !is_control && utf::is_valid_codepoint(letter);
}

}  // namespace

std::string printable(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        std::string_view::const_iterator end = text.begin();
        if (is_printable(utf::utf_traits<char>::decode(end, text.end()))) {
            out.append(text.begin(), end);
            text = {end, text.end()};
        } else {
            out += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
            text.remove_prefix(1);
        }
    }
    return out;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t max_bytes = 48;
    if (text.size() <= max_bytes) {
        return '"' + printable(text) + '"';
    }
    std::size_t size = max_bytes;
    while (size > 0 && utf::utf_traits<char>::is_trail(text[size])) {
        --size;
    }
    return '"' + printable(text.substr(0, size)) + "...\"";
}

}  // namespace isostep
