// isostep run: steps a scene file, with its script, and prints the state.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "interruption.hpp"
#include "isostep/bench/benchmark.hpp"
#include "isostep/files.hpp"
#include "isostep/printable.hpp"
#include "isostep/recording_writer.hpp"
#include "isostep/scene_file.hpp"
#include "isostep/steady_clock.hpp"
#include "isostep/world.hpp"
#include "json.hpp"
#include "profile.hpp"
#include "scene_source.hpp"
#include "subcommands.hpp"

namespace isostep::cli {
namespace {

constexpr std::size_t max_table_rows = 20;

/// A server goes on past a rejected batch, but in a file it is a mistake that its author can fix.
/// The failure's field is a path within the scene.
Status advance(World& world, const Script& script, Recorder* recorder, const AssetStore& assets) {
    Frame frame{.tick = world.tick() + 1};
    const std::vector<std::size_t> entries = script.add_to(frame);
    const Result<TickResult> result = world.advance(frame);
    Status status =
        result.status().field == "rules" ? result.status() : result.status().within("script");
    for (std::size_t i = 0; status.ok() && i < entries.size(); ++i) {
        status = result->batches[i].status().within("script", entries[i]);
    }
    if (!status.ok()) {
        status.message += fmt::format(" (at tick {})", frame.tick);
    } else if (recorder != nullptr) {
        frame.rule_commands = result->rule_commands;
        recorder->add(frame, world.hash(), world, assets);
    }
    return status;
}

/// What the flags ask to be kept of every tick. It is held back, so that a run that fails prints no
/// result.
struct History {
    std::vector<std::pair<Tick, Hash>> hashes;
    std::vector<std::pair<Tick, Event>> events;
    std::vector<std::pair<Tick, GameEvent>> game_events;
    Profile profile;

    void add(const World& world, const RunFlags& flags) {
        if (flags.hashes) {
            hashes.emplace_back(world.tick(), world.hash());
        }
        if (flags.events) {
            for (const Event& event : world.events()) {
                events.emplace_back(world.tick(), event);
            }
            for (const GameEvent& event : world.game_events()) {
                game_events.emplace_back(world.tick(), event);
            }
        }
        bench::add(profile, world.profile());
    }
};

std::string element_json(const std::pair<Tick, Hash>& hash) {
    return fmt::format(R"({{"tick": {}, "hash": "{}"}})", hash.first, to_hex(hash.second));
}

std::string element_json(const std::pair<Tick, Event>& event) {
    return fmt::format(R"({{"tick": {}, {}}})", event.first, json_members(event.second));
}

std::string hex_of(std::string_view bytes) {
    std::string hex;
    for (const char byte : bytes) {
        hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    }
    return hex;
}

std::string element_json(const std::pair<Tick, GameEvent>& each) {
    const GameEvent& event = each.second;
    return fmt::format(
        R"({{"tick": {}, "kind": {}, "seat_id": {}, "body_id": {}, "data_hex": "{}"}})", each.first,
        event.kind, event.seat_id, event.body_id, hex_of(event.data));
}

template <IsMessage T>
std::string element_json(const T& state) {
    return to_json(state);
}

/// As a further member of an object, with a line for each element.
template <class T>
void print_json_list(std::string_view name, const std::vector<T>& list) {
    fmt::print(R"(, "{}": [)", name);
    const char* separator = "";
    for (const T& element : list) {
        fmt::print("{}\n  {}", std::exchange(separator, ","), element_json(element));
    }
    fmt::print("]");
}

void print_json(const World& world, const History& history, const RunFlags& flags) {
    fmt::print(R"({{"tick": {}, "hash": "{}")", world.tick(), to_hex(world.hash()));
    print_json_list("bodies", world.bodies());
    print_json_list("joints", world.joints());
    fmt::print(R"(, "game": {{"data_hex": "{}", "finished": {}, "result_hex": "{}"}})",
               hex_of(world.game().data), world.game().finished, hex_of(world.game().result));
    if (flags.hashes) {
        print_json_list("hashes", history.hashes);
    }
    if (flags.events) {
        print_json_list("events", history.events);
        print_json_list("game_events", history.game_events);
    }
    if (flags.profile) {
        fmt::print(",\n {}", profile_json_members(history.profile));
    }
    fmt::print("}}\n");
}

std::string shape_text(BodyId body, std::uint32_t shape, std::uint32_t child) {
    return fmt::format("body {} shape {}{}", body, shape,
                       child == 0 ? "" : fmt::format(" child {}", child));
}

std::string event_text(const Event& event) {
    const Position& point = event.point;
    const std::string at = fmt::format("  at {:.4f} {:.4f} {:.4f}", point.x, point.y, point.z);
    if (event.kind == EventKind::joint_break) {
        return fmt::format("joint {}  body {}  body {}", event.joint_id, event.body_a,
                           event.body_b);
    }
    if (event.body_b == 0) {
        return fmt::format("body {}{}", event.body_a,
                           event.kind == EventKind::out_of_bounds ? at : "");
    }
    return shape_text(event.body_a, event.shape_a, event.child_a) + "  " +
           shape_text(event.body_b, event.shape_b, event.child_b) +
           (event.kind == EventKind::hit ? fmt::format("{}  speed {:.3f}", at, event.speed) : "");
}

std::string_view awake_text(const BodyState& body) {
    if (!body.enabled) {
        return "off";
    }
    return body.awake ? "yes" : "no";
}

void print_text(const World& world, const History& history, const RunFlags& flags) {
    for (const auto& [tick, hash] : history.hashes) {
        fmt::print("{} {}\n", tick, to_hex(hash));
    }
    for (const auto& [tick, event] : history.events) {
        fmt::print("{} {:13}  {}\n", tick, name_of(event.kind), event_text(event));
    }
    for (const auto& [tick, event] : history.game_events) {
        fmt::print("{} {:13}  kind {}  seat {}  body {}  data {}\n", tick, "game", event.kind,
                   event.seat_id, event.body_id, hex_of(event.data));
    }
    fmt::print("tick {}  hash {}  bodies {}  awake {}\n", world.tick(), to_hex(world.hash()),
               world.body_count(), world.awake_body_count());
    if (world.game().finished) {
        const std::string& result = world.game().result;
        fmt::print("finished with the result {}\n",
                   printable(result) == result ? '"' + result + '"' : "0x" + hex_of(result));
    }
    const std::vector<BodyState> bodies = world.bodies();
    if (!bodies.empty()) {
        fmt::print("{:>6}  {:9}  {:5}  {:>10} {:>10} {:>10}  name\n", "id", "type", "awake", "x",
                   "y", "z");
    }
    for (std::size_t i = 0; i < std::min(bodies.size(), max_table_rows); ++i) {
        const BodyState& body = bodies[i];
        fmt::print("{:6}  {:9}  {:5}  {:10.4f} {:10.4f} {:10.4f}  {}\n", body.id,
                   name_of(body.type), awake_text(body), body.position.x, body.position.y,
                   body.position.z, printable(body.name));
    }
    if (bodies.size() > max_table_rows) {
        fmt::print("and {} more; --json prints them all\n", bodies.size() - max_table_rows);
    }
    if (flags.profile) {
        print_profile(history.profile);
    }
}

Status write_files(const World& world, std::optional<RecordingWriter>& recording,
                   const RunFlags& flags) {
    if (recording) {
        recording->add_state(world);
    }
    const Status status = recording ? recording->finish() : Status{};
    return status.ok() && !flags.snapshot.empty() ? write_snapshot(flags.snapshot, world.snapshot())
                                                  : status;
}

}  // namespace

Exit run_scene(const RunFlags& flags) {
    const Result<SceneFile> file = read_scene(flags.scene);
    if (!file.ok()) {
        return fail(Exit::bad_input, file.status());
    }
    ThreadPool pool(flags.workers);
    AssetStore assets;
    const Execution execution{&pool, flags.simd, &assets, flags.profile ? steady_now_ns : nullptr,
                              flags.rules};
    Result<World> world = World::create(file->scene(), execution);
    if (!world.ok()) {
        return fail(Exit::bad_input, file->locate(world.status()));
    }
    for (const Status& warning : file->warnings(assets)) {
        warn(warning);
    }

    std::optional<RecordingWriter> recording;
    if (!flags.record.empty()) {
        catch_interruption();
        Result<RecordingWriter> created = RecordingWriter::create(
            flags.record, {std::filesystem::path(flags.scene.file).stem().string(),
                           this_build(execution), encode_scene(file->scene())});
        if (!created.ok()) {
            return fail_call(created.status());
        }
        recording.emplace(*std::move(created)).start(1, *world);
    }

    History history;
    history.add(*world, flags);
    const Script script(file->scene());
    while (world->tick() < flags.ticks && !world->game().finished && !interrupted() &&
           (!recording || recording->status().ok())) {
        if (const Status status =
                advance(*world, script, recording ? &*recording : nullptr, assets);
            !status.ok()) {
            return fail(Exit::bad_input, file->locate(status));
        }
        history.add(*world, flags);
    }
    if (const Status status = write_files(*world, recording, flags); !status.ok()) {
        return fail_call(status);
    }
    if (interrupted()) {
        return fail(Exit::failure,
                    {Code::aborted, "", fmt::format("interrupted after tick {}", world->tick())});
    }
    (flags.json ? print_json : print_text)(*world, history, flags);
    return Exit::success;
}

}  // namespace isostep::cli
