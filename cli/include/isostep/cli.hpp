// The `isostep` program as a library, so that a game's own program can have every subcommand.
#pragma once

namespace isostep::cli {

/// Takes the arguments of `main`, and returns its exit status.
int run_program(int argc, const char* const* argv);

}  // namespace isostep::cli
