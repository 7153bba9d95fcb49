// A scene is a world's state at tick 0, and optionally a script of commands for later ticks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isostep/frame.hpp"

namespace isostep {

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
    std::vector<JointDef> joints{};
    std::vector<SeatDef> seats{};
    /// Not part of a world's state: whoever makes the frames puts it in them, through `Script`.
    std::vector<ScriptEntry> script{};
    /// Geometry that the shapes of the bodies and of the script use by its name or id.
    std::vector<AssetDef> assets{};
    /// The name of the game's rules, if it has any. `Execution::rules` must be those.
    std::string rules{};
    /// The first `GameState::data`.
    std::string game_data{};

    static constexpr auto fields() {
        return FieldList{field(1, "settings", &Scene::settings),
                         field(2, "bodies", &Scene::bodies, up_to(limits::max_bodies)),
                         field(3, "seats", &Scene::seats, up_to(limits::max_seats)),
                         field(4, "script", &Scene::script, up_to(limits::max_script_entries)),
                         field(5, "joints", &Scene::joints, up_to(limits::max_joints)),
                         field(6, "assets", &Scene::assets, up_to(limits::max_scene_assets)),
                         field(7, "rules", &Scene::rules, up_to(limits::max_rules_name_bytes)),
                         field(8, "game_data", &Scene::game_data, allowed::game_data)};
    }
};

/// A scene's script, looked up by tick.
class Script {
public:
    Script() = default;
    /// Where a command has the name of one of `assets`, the frame gets its id.
    explicit Script(std::vector<ScriptEntry> entries, const std::vector<AssetDef>& assets = {});
    explicit Script(const Scene& scene) : Script(scene.script, scene.assets) {}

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
