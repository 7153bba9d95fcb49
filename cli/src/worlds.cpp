// isostep worlds: lists and manages a server's worlds.
#include <fmt/core.h>

#include "isostep/backend.hpp"
#include "isostep/files.hpp"
#include "isostep/printable.hpp"
#include "isostep/scene_file.hpp"
#include "json.hpp"
#include "scene_source.hpp"
#include "subcommands.hpp"

namespace isostep::cli {
namespace {

std::string_view state_name(WorldState state) {
    switch (state) {
        case WorldState::manual:
            return "manual";
        case WorldState::running:
            return "running";
        case WorldState::paused:
            return "paused";
        case WorldState::failed:
            return "failed";
        case WorldState::waiting:
            return "waiting";
        case WorldState::finished:
            return "finished";
    }
    return "unknown";
}

std::string_view clock_name(Clock clock) {
    const std::size_t index = static_cast<std::size_t>(clock) - 1;
    return index < clock_names.size() ? clock_names.at(index) : "unknown";
}

std::string json_of(const WorldInfo& world) {
    return fmt::format(
        R"({{"world_id": {}, "state": "{}", "clock": "{}", "epoch": {}, "tick": {}, "hash": "{}", )"
        R"("body_count": {}, "seat_count": {}, "player_count": {}, "desync_count": {}, "failure": {}, )"
        R"("hold": {}, "abandoned": {}}})",
        to_json(world.world_id), state_name(world.state), clock_name(world.clock), world.epoch,
        world.tick, to_hex(world.hash), world.body_count, world.seat_count, world.player_count,
        world.desync_count, to_json(world.failure), to_json(world.hold), world.abandoned);
}

void print_table(const std::vector<WorldInfo>& worlds) {
    constexpr const char* row = "{:20}  {:8}  {:9}  {:>9}  {:16}  {:>7}  {:>7}  {:>7}\n";
    fmt::print(row, "world", "state", "clock", "tick", "hash", "bodies", "players", "desyncs");
    for (const WorldInfo& world : worlds) {
        fmt::print(row, printable(world.world_id), state_name(world.state), clock_name(world.clock),
                   world.tick, to_hex(world.hash), world.body_count,
                   fmt::format("{}/{}", world.player_count, world.seat_count), world.desync_count);
        for (const std::string& note :
             {world.failure, world.hold, std::string(world.abandoned ? "it was abandoned" : "")}) {
            if (!note.empty()) {
                fmt::print("  {}\n", printable(note));
            }
        }
    }
}

Exit list(const Backend& backend, bool json) {
    const Result<std::vector<WorldInfo>> worlds = backend.worlds();
    if (!worlds.ok()) {
        return fail_call(worlds.status());
    }
    if (!json) {
        worlds->empty() ? fmt::print("No worlds.\n") : print_table(*worlds);
        return Exit::success;
    }
    std::string elements;
    for (const WorldInfo& world : *worlds) {
        elements += (elements.empty() ? "" : ",\n ") + json_of(world);
    }
    fmt::print("[{}]\n", elements);
    return Exit::success;
}

Status create(const Backend& backend, const WorldsFlags& flags) {
    const Result<SceneFile> file = read_scene(flags.scene);
    if (!file.ok()) {
        return {Code::invalid_argument, file.status().field, file.status().message};
    }
    AssetStore assets;
    for (const Status& warning : file->warnings(assets)) {
        warn(warning);
    }
    const auto clock = static_cast<Clock>(flags.clock + 1);
    return backend
        .create_world(flags.world, file->scene(), {.clock = clock, .paused = flags.paused},
                      {.ephemeral = flags.ephemeral})
        .status();
}

Status act(const Backend& backend, const WorldsFlags& flags) {
    switch (flags.action) {
        case WorldsAction::create:
            return create(backend, flags);
        case WorldsAction::step:
            return backend.step_world(flags.world, flags.ticks, {.events = {.none = true}})
                .status();
        case WorldsAction::pause:
            return backend.pause_world(flags.world);
        case WorldsAction::resume:
            return flags.take_ownership ? backend.take_ownership(flags.world)
                                        : backend.resume_world(flags.world);
        case WorldsAction::destroy:
            return backend.destroy_world(flags.world);
        case WorldsAction::download: {
            const Result<std::string> file = backend.recording(flags.world);
            return file.ok() ? write_recording(flags.file, *file) : file.status();
        }
        case WorldsAction::list:
        case WorldsAction::move:
            break;
    }
    return {};
}

Exit move(const Backend& backend, const WorldsFlags& flags) {
    const Credentials& own = flags.server.credentials;
    MoveTarget target = flags.target;
    if (target.token.empty()) {
        target.token = own.token;
    }
    if (!target.tls) {
        target.tls = own.tls;
        target.authorities = own.authorities;
        target.server_name = own.server_name;
    }
    const Result<std::string> address = backend.move_world(flags.world, target);
    if (!address.ok()) {
        return fail_call(address.status());
    }
    flags.json ? fmt::print("{{\"world_id\": {}, \"address\": {}}}\n", to_json(flags.world),
                            to_json(*address))
               : fmt::print("Moved {} to {}.\n", flags.world, printable(*address));
    return Exit::success;
}

}  // namespace

Exit run_worlds(const WorldsFlags& flags) {
    const Backend backend(flags.server.address, flags.server.credentials, std::chrono::hours(1));
    if (flags.action == WorldsAction::list) {
        return list(backend, flags.json);
    }
    if (flags.action == WorldsAction::move) {
        return move(backend, flags);
    }
    if (const Status status = act(backend, flags); !status.ok()) {
        return fail_call(status);
    }
    if (flags.action == WorldsAction::destroy) {
        flags.json ? fmt::print("{{\"world_id\": {}}}\n", to_json(flags.world))
                   : fmt::print("Destroyed {}.\n", flags.world);
        return Exit::success;
    }
    const Result<WorldInfo> world = backend.world(flags.world);
    if (!world.ok()) {
        return fail_call(world.status());
    }
    flags.json ? fmt::print("{}\n", json_of(*world)) : print_table({*world});
    return Exit::success;
}

}  // namespace isostep::cli
