// isostep diff: compares two recordings or snapshots.
#include <fmt/core.h>

#include "audit/report_text.hpp"
#include "isostep/file_diff.hpp"
#include "subcommands.hpp"

namespace isostep::cli {

Exit run_diff(const DiffFlags& flags) {
    const Result<FileDiff> found = diff_files(flags.first, flags.second);
    if (!found.ok()) {
        return fail(Exit::bad_input, found.status());
    }
    if (flags.json) {
        fmt::print("{{{}, \"compared_ticks\": {}}}\n", json_members(found->divergence),
                   found->compared_ticks);
    } else if (found->divergence) {
        print(describe(*found->divergence, {"first", "second"}));
    } else {
        fmt::print("They agree on every tick that both have: {}, up to tick {}\n",
                   found->compared_ticks, found->tick);
    }
    return found->divergence ? Exit::divergence : Exit::success;
}

}  // namespace isostep::cli
