#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "isostep/printable.hpp"

namespace isostep::cli {

Result<std::uint64_t> read_count(const std::string& text, std::uint64_t min, std::uint64_t max) {
    std::uint64_t count = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, count);
    if (error != std::errc{} || stop != end || count < min || count > max) {
        return Status{
            Code::invalid_argument, "",
            fmt::format("must be a whole number from {} to {}, not {}", min, max, excerpt(text))};
    }
    return count;
}

Result<double> read_number(const std::string& text) {
    double number = 0;
    const char* const end = text.data() + text.size();
    if (const auto [stop, error] = std::from_chars(text.data(), end, number);
        stop != end || error != std::errc{}) {
        return Status{Code::invalid_argument, "", "must be a number, not " + excerpt(text)};
    }
    return number;
}

Result<std::size_t> read_choice(const std::string& text,
                                const std::vector<std::string_view>& names) {
    const auto found = std::find(names.begin(), names.end(), text);
    if (found == names.end()) {
        return Status{
            Code::invalid_argument, "",
            fmt::format("must be one of {}, not {}", fmt::join(names, ", "), excerpt(text))};
    }
    return static_cast<std::size_t>(found - names.begin());
}

std::string variable(const char* name) {
    const char* const value =
        std::getenv(name);  // NOLINT(concurrency-mt-unsafe): none is set once there are threads.
    return value == nullptr ? "" : value;
}

}  // namespace isostep::cli
