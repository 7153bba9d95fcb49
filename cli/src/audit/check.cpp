// isostep check: the sync test of a scene, and of the program's rules.
#include <fmt/core.h>

#include "audit/report_text.hpp"
#include "isostep/scene_file.hpp"
#include "scene_source.hpp"
#include "subcommands.hpp"

namespace isostep::cli {

Exit run_check(const CheckFlags& flags) {
    const Result<SceneFile> file = read_scene(flags.scene);
    if (!file.ok()) {
        return fail(Exit::bad_input, file.status());
    }
    SyncTestOptions options{.ticks = flags.ticks, .rules = flags.rules, .workers = flags.workers};
    if (!flags.no_players) {
        options.fill_frame = random_players(flags.seed);
    }
    const Result<SyncTestResult> result = sync_test(file->scene(), options);
    if (!result.ok()) {
        return fail(Exit::bad_input, file->locate(result.status()));
    }
    if (flags.json) {
        fmt::print(
            R"({{"tick": {}, "hash": "{}", "rerun_ticks": {}, "snapshots": {}, "divergence": {}}})"
            "\n",
            result->tick, to_hex(result->hash), result->rerun_ticks, result->snapshots,
            result->divergence ? "{" + json_members(result->divergence) + "}" : "null");
    } else if (result->divergence) {
        print(describe(*result->divergence, {"first run", "later"}));
    } else {
        fmt::print("tick {}  hash {}  in sync through {} re-run ticks and {} snapshots\n",
                   result->tick, to_hex(result->hash), result->rerun_ticks, result->snapshots);
    }
    return result->divergence ? Exit::divergence : Exit::success;
}

}  // namespace isostep::cli
