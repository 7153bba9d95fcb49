// For a subcommand that has something to put in order before it stops.
#pragma once

namespace isostep::cli {

/// From now on, the first SIGINT or SIGTERM does not end the program.
void catch_interruption();
/// Whether one has come.
bool interrupted();

}  // namespace isostep::cli
