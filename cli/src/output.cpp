#include "output.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <system_error>

#include "isostep/printable.hpp"

namespace isostep::cli {

Exit fail(Exit exit, const Status& status) {
    std::fputs(("isostep: " + printable(status.to_string()) + "\n").c_str(), stderr);
    return exit;
}

void flush_output() {
    if (std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write standard output");
    }
}

std::string json_number(double value) {
    if (!std::isfinite(value)) {
        return "null";
    }
    // Many parsers read -0 as an integer, which has no sign.
    return value == 0 && std::signbit(value) ? "-0.0" : fmt::format("{}", value);
}

std::string json_number(float value) {
    // Most parsers read a double and narrow it. That rounds twice, and turns a rare float's
    // shortest text, 7.038531e-26 for one, into its neighbour.
    const std::string shortest = fmt::format("{}", value);
    double widened = 0;
    std::from_chars(shortest.data(), shortest.data() + shortest.size(), widened);
    return json_number(static_cast<float>(widened) == value ? widened : static_cast<double>(value));
}

std::string json_string(std::string_view text) {
    std::string out = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < 0x20 || byte == 0x7F) {
            out += fmt::format("\\u{:04x}", byte);
        } else {
            out += letter == '"' || letter == '\\' ? "\\" : "";
            out += letter;
        }
    }
    return out + '"';
}

}  // namespace isostep::cli
