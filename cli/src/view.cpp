// isostep view: shows a file in the inspector until it is stopped.
#include <thread>

#include "interruption.hpp"
#include "isostep/recording.hpp"
#include "scene_source.hpp"
#include "viewing.hpp"

namespace isostep::cli {
namespace {

constexpr const char* world_id = "view";

Exit show(const Server& server, const std::string& route) {
    invite(server, route);
    while (!interrupted()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return Exit::success;
}

Exit view_recording(const ViewFlags& flags) {
    if (flags.file.level) {
        return fail(Exit::bad_input, {Code::invalid_argument, flags.file.file,
                                      "is a recording, and takes none of a level's flags"});
    }
    const Result<Server> server = start_for_browser(flags.http, {.recordings = {flags.file.file}});
    return server.ok() ? show(*server, "recordings/1") : fail_start(server.status());
}

// The world starts paused, so that the page opens on the scene as it was written.
Exit view_scene(const ViewFlags& flags) {
    const Result<SceneFile> file = read_scene(flags.file);
    if (!file.ok()) {
        return fail(Exit::bad_input, file.status());
    }
    const Result<Server> server = start_for_browser(flags.http, {.rules = flags.rules});
    if (!server.ok()) {
        return fail_start(server.status());
    }
    const Status status =
        Backend(server->address(), std::chrono::hours(1))
            .create_world(world_id, file->scene(), {.clock = Clock::real_time, .paused = true},
                          {.idle_timeout_ms = 0})
            .status();
    if (!status.ok()) {
        // Only a world of its own can say on which line the fault is.
        const Status own = World::create(file->scene(), {.rules = flags.rules}).status();
        return own.ok() ? fail_call(status) : fail(Exit::bad_input, file->locate(own));
    }
    AssetStore assets;
    for (const Status& warning : file->warnings(assets)) {
        warn(warning);
    }
    return show(*server, std::string("worlds/") + world_id);
}

}  // namespace

Exit run_view(const ViewFlags& flags) {
    return Recording::looks_like_one(flags.file.file) ? view_recording(flags) : view_scene(flags);
}

}  // namespace isostep::cli
