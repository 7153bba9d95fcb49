// What every subcommand says in the same way: exit statuses, errors and warnings.
#pragma once

#include <cstdint>

#include "isostep/status.hpp"

namespace isostep::cli {

enum class Exit : std::uint8_t { success = 0, divergence = 1, bad_input = 2, failure = 3 };

/// Writes one line to standard error, and returns `exit`.
Exit fail(Exit exit, const Status& status);
/// The same for a call to a server. It is bad input if the server refused what was asked.
Exit fail_call(const Status& status);
void warn(const Status& status);

/// Sends standard output on its way. Throws `std::system_error` if it cannot be written.
void flush_output();

}  // namespace isostep::cli
