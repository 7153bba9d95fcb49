// isostep run: steps a scene file, with its script, and prints the state.
#include <fmt/core.h>

#include <algorithm>

#include "isostep/printable.hpp"
#include "isostep/scene_file.hpp"
#include "isostep/world.hpp"
#include "subcommands.hpp"

namespace isostep::cli {
namespace {

constexpr std::size_t max_table_rows = 20;

/// A server goes on past a rejected batch, but in a file it is a mistake that its author can fix.
/// The failure's field is a path within the scene.
Status advance(World& world, const Script& script) {
    Frame frame{.tick = world.tick() + 1};
    const std::vector<std::size_t> entries = script.add_to(frame);
    const Result<TickResult> result = world.advance(frame);
    Status status = result.status().within("script");
    for (std::size_t i = 0; status.ok() && i < entries.size(); ++i) {
        status = result->batches[i].status().within("script", entries[i]);
    }
    if (!status.ok()) {
        status.message += fmt::format(" (at tick {})", frame.tick);
    }
    return status;
}

std::string_view type_name(BodyType type) {
    switch (type) {
        case BodyType::static_body:
            return "static";
        case BodyType::kinematic:
            return "kinematic";
        case BodyType::dynamic:
            break;
    }
    return "dynamic";
}

std::string to_json(BodyId id) { return std::to_string(id); }
std::string to_json(bool flag) { return flag ? "true" : "false"; }
std::string to_json(float number) { return json_number(number); }
std::string to_json(double number) { return json_number(number); }
std::string to_json(const std::string& text) { return json_string(text); }
std::string to_json(BodyType type) { return json_string(type_name(type)); }

template <IsMessage T>
std::string to_json(const T& message) {
    std::string members;
    for_each_field<T>([&](const auto& each) {
        members += fmt::format(R"({}"{}": {})", members.empty() ? "" : ", ", each.name,
                               to_json(message.*each.member));
    });
    return "{" + members + "}";
}

void print_json(const World& world, const std::vector<Hash>& hashes) {
    fmt::print(R"({{"tick": {}, "hash": "{}", "bodies": [)", world.tick(), to_hex(world.hash()));
    const char* separator = "";
    for (const BodyState& body : world.bodies()) {
        fmt::print("{}\n  {}", separator, to_json(body));
        separator = ",";
    }
    if (!hashes.empty()) {
        fmt::print(R"(], "hashes": [)");
    }
    for (Tick tick = 0; tick < hashes.size(); ++tick) {
        fmt::print("{}\n  {{\"tick\": {}, \"hash\": \"{}\"}}", tick == 0 ? "" : ",", tick,
                   to_hex(hashes[tick]));
    }
    fmt::print("]}}\n");
}

void print_table(const World& world, const std::vector<Hash>& hashes) {
    for (Tick tick = 0; tick < hashes.size(); ++tick) {
        fmt::print("{} {}\n", tick, to_hex(hashes[tick]));
    }
    fmt::print("tick {}  hash {}  bodies {}  awake {}\n", world.tick(), to_hex(world.hash()),
               world.body_count(), world.awake_body_count());
    const std::vector<BodyState> bodies = world.bodies();
    if (!bodies.empty()) {
        fmt::print("{:>6}  {:9}  {:5}  {:>10} {:>10} {:>10}  name\n", "id", "type", "awake", "x",
                   "y", "z");
    }
    for (std::size_t i = 0; i < std::min(bodies.size(), max_table_rows); ++i) {
        const BodyState& body = bodies[i];
        fmt::print("{:6}  {:9}  {:5}  {:10.4f} {:10.4f} {:10.4f}  {}\n", body.id,
                   type_name(body.type), body.awake ? "yes" : "no", body.position.x,
                   body.position.y, body.position.z, printable(body.name));
    }
    if (bodies.size() > max_table_rows) {
        fmt::print("and {} more; --json prints them all\n", bodies.size() - max_table_rows);
    }
}

}  // namespace

Exit run_scene(const RunFlags& flags) {
    const Result<SceneFile> file = SceneFile::read(flags.scene);
    if (!file.ok()) {
        return fail(Exit::bad_input, file.status());
    }
    ThreadPool pool(flags.workers);
    Result<World> world = World::create(file->scene(), {.tasks = &pool, .simd = flags.simd});
    if (!world.ok()) {
        return fail(Exit::bad_input, file->locate(world.status()));
    }

    // The hashes are held back, so that a run that fails prints no result.
    std::vector<Hash> hashes;
    const Script script(file->scene().script);
    while (true) {
        if (flags.hashes) {
            hashes.push_back(world->hash());
        }
        if (world->tick() == flags.ticks) {
            break;
        }
        if (const Status status = advance(*world, script); !status.ok()) {
            return fail(Exit::bad_input, file->locate(status));
        }
    }
    (flags.json ? print_json : print_table)(*world, hashes);
    return Exit::success;
}

}  // namespace isostep::cli
