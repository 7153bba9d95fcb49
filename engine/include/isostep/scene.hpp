// A scene is a world's state at tick 0, and optionally a script of commands for later ticks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isostep/frame.hpp"

namespace isostep {

struct Settings {
    Vec3 gravity{0, -9.81F, 0};    ///< m/s^2
    std::uint32_t tick_rate = 60;  ///< Ticks a second.
    std::uint32_t substeps = 4;    ///< Solver steps in each tick.
    bool can_sleep = true;

    static constexpr auto fields() {
        return FieldList{
            field(1, "gravity", &Settings::gravity, allowed::gravity),
            field(2, "tick_rate", &Settings::tick_rate, between(1, limits::max_tick_rate_hz)),
            field(3, "substeps", &Settings::substeps, between(1, limits::max_substeps)),
            field(4, "can_sleep", &Settings::can_sleep)};
    }
};

/// One batch of the frame of `tick`.
struct ScriptEntry {
    Tick tick = 0;
    std::vector<Command> commands{};

    static constexpr auto fields() {
        return FieldList{
            field(1, "tick", &ScriptEntry::tick, {.min = 1}),
            field(2, "commands", &ScriptEntry::commands, up_to(limits::max_commands_per_batch))};
    }
};

struct Scene {
    Settings settings{};
    std::vector<BodyDef> bodies{};
    std::vector<SeatDef> seats{};
    /// Not part of a world's state: whoever makes the frames puts it in them, through `Script`.
    std::vector<ScriptEntry> script{};

    static constexpr auto fields() {
        return FieldList{field(1, "settings", &Scene::settings),
                         field(2, "bodies", &Scene::bodies, up_to(limits::max_bodies)),
                         field(3, "seats", &Scene::seats, up_to(limits::max_seats)),
                         field(4, "script", &Scene::script, up_to(limits::max_script_entries))};
    }
};

/// A scene's script, looked up by tick.
class Script {
public:
    Script() = default;
    explicit Script(std::vector<ScriptEntry> entries);

    /// Appends a batch to `frame` for each entry of its tick, in the scene's order. Returns the
    /// index of each of those entries in the scene's script.
    std::vector<std::size_t> add_to(Frame& frame) const;

private:
    std::vector<ScriptEntry> entries_;
    std::vector<std::size_t> by_tick_;
};

/// The protobuf bytes of `isostep.v1.Scene`.
std::string encode_scene(const Scene& scene);
/// Refuses malformed bytes and unknown fields, and leaves the values to `World::create`.
Result<Scene> decode_scene(std::string_view bytes);

}  // namespace isostep
