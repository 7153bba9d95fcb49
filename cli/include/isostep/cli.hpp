// The `isostep` program as a library, so that a game's own program can have every subcommand.
#pragma once

namespace isostep {
class Rules;
}  // namespace isostep

namespace isostep::cli {

struct Program {
    const char* name = "isostep";
    /// For the scenes that name them, in `run` and `serve`.
    const Rules* rules = nullptr;
};

/// Takes the arguments of `main`, and returns its exit status.
int run_program(int argc, const char* const* argv, const Program& program = {});

}  // namespace isostep::cli
