// Words and numbers in a file, read alike in every format and locale.
#pragma once

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>
#include <string>
#include <string_view>

#include "isostep/status.hpp"

namespace isostep::formats {

/// Changes only ASCII letters.
inline std::string lower_case(std::string_view text) {
    return absl::AsciiStrToLower(std::string(text));
}

/// Without the spaces that a spreadsheet leaves around a quoted value.
inline std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Unlike strtod and streams, from_chars ignores the locale.
template <class T>
std::errc read_whole(std::string_view text, T& number) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    const char* const end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number);
    return stop == end ? error : std::errc::invalid_argument;
}

/// A failure's message is what the text should have been, such as "a finite number".
///
/// A float is read as a double and then narrowed. Reading it directly differs in the last bit for a
/// few decimals, and this is how grpcurl and protobuf's own C++ and Python parsers do it: a scene
/// must have one hash, whether it comes from a file or in a request.
template <class T>
Result<T> read_real(std::string_view text) {
    double number = 0;
    const std::errc error = read_whole(text, number);
    if (error == std::errc::invalid_argument) {
        return Status{Code::invalid_argument, "", "a number"};
    }
    const bool underflows = error == std::errc::result_out_of_range &&
                            text.find('-', text.find_first_of("eE")) != std::string_view::npos;
    if (underflows) {
        return trimmed(text).starts_with('-') ? -T{0} : T{0};
    }
    if (!std::isfinite(number)) {
        return Status{Code::invalid_argument, "", "a finite number"};
    }
    if (error != std::errc{} || std::abs(number) > std::numeric_limits<T>::max()) {
        return Status{Code::invalid_argument, "",
                      "a number that fits " + std::to_string(8 * sizeof(T)) + " bits"};
    }
    return static_cast<T>(number);
}

}  // namespace isostep::formats
