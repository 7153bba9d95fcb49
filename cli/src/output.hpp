// What every subcommand says in the same way: exit statuses, errors and JSON values.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "isostep/status.hpp"

namespace isostep::cli {

enum class Exit : std::uint8_t { success = 0, divergence = 1, bad_input = 2, failure = 3 };

/// Writes one line to standard error, and returns `exit`.
Exit fail(Exit exit, const Status& status);

/// Sends standard output on its way. Throws `std::system_error` if it cannot be written.
void flush_output();

/// Short text that reads back to the same bits. JSON has no NaN or infinity, so those are null.
std::string json_number(double value);
std::string json_number(float value);
/// `text` must be UTF-8.
std::string json_string(std::string_view text);

}  // namespace isostep::cli
