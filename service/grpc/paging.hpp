// The page_size and page_token of the list calls.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>

#include "isostep/status.hpp"

namespace isostep::service {

inline constexpr std::int32_t default_page_size = 1000;
inline constexpr std::int32_t max_page_size = 10'000;

inline Result<std::size_t> read_page_size(std::int32_t asked) {
    if (asked < 0) {
        return Status{Code::invalid_argument, "page_size", "must not be negative"};
    }
    return static_cast<std::size_t>(asked == 0 ? default_page_size
                                               : std::min(asked, max_page_size));
}

inline Status bad_page_token() {
    return {Code::invalid_argument, "page_token", "is not one that this call gave"};
}

/// A token, or a part of one, that is a decimal number.
inline Result<std::uint64_t> read_page_number(const std::string& text) {
    std::uint64_t number = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc{} || stop != end) {
        return bad_page_token();
    }
    return number;
}

}  // namespace isostep::service
