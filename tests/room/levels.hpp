// Assets for the tests of the server and its clients, and ways to compare events.
#pragma once

#include <string>
#include <vector>

#include "isostep/wire.hpp"
#include "room/arena.hpp"

namespace isostep::test {

/// The corners of a cube. Each size is another asset.
inline AssetDef cube_hull(float half_extent) {
    Hull hull;
    for (const float x : {-half_extent, half_extent}) {
        for (const float y : {-half_extent, half_extent}) {
            hull.points.push_back({x, y, -half_extent});
            hull.points.push_back({x, y, half_extent});
        }
    }
    return {hull};
}

/// A square at y = 0, 100 m wide, in two triangles. A third has no area.
inline Mesh flat_mesh() {
    return {.vertices = {-50, 0, -50, 50, 0, -50, 50, 0, 50, -50, 0, 50},
            .indices = {0, 2, 1, 0, 3, 2, 1, 1, 2}};
}

/// The same, with unused vertices to make its bytes at least so many at little cost in cooking.
inline AssetDef padded_mesh(std::size_t bytes) {
    Mesh mesh = flat_mesh();
    while (mesh.vertices.size() * sizeof(float) < bytes) {
        const auto x = static_cast<float>(mesh.vertices.size());
        mesh.vertices.insert(mesh.vertices.end(), {x, 1, 0});
    }
    return {mesh};
}

inline AssetId id_of(const AssetDef& asset) { return asset_id_of(encode_asset(asset)); }

/// The arena with this for its floor, under the name "level".
inline Scene arena_on(AssetDef level) {
    Scene scene = arena();
    level.name = "level";
    scene.assets = {std::move(level)};
    scene.bodies[0].position = {};
    scene.bodies[0].shapes = {{.geometry = AssetId("level")}};
    return scene;
}

/// A dynamic body of one asset, above the arena and clear of its balls.
inline BodyDef crate(BodyId id, const AssetId& asset) {
    return {.id = id, .position = {-5, 3, -2.0 * (id % 16)}, .shapes = {{.geometry = asset}}};
}

/// Equal exactly when the ticks and every bit of the events are.
inline std::vector<std::string> encoded(const std::vector<TickEvents>& ticks) {
    std::vector<std::string> all;
    for (const TickEvents& tick : ticks) {
        if (!tick.events.empty()) {
            all.push_back(wire::encode(tick));
        }
    }
    return all;
}

/// What the engine alone gives over the scene's first ticks, of one kind or of all.
inline std::vector<TickEvents> events_until(const Scene& scene, Tick last,
                                            std::optional<EventKind> kind = {}) {
    std::vector<TickEvents> all;
    for (World world = *World::create(scene); world.tick() < last;) {
        Frame frame{.tick = world.tick() + 1};
        Script(scene).add_to(frame);
        std::vector<Event> events = world.advance(frame)->events;
        std::erase_if(events, [&](const Event& each) { return kind && each.kind != *kind; });
        if (!events.empty()) {
            all.push_back({frame.tick, std::move(events)});
        }
    }
    return all;
}

inline std::size_t count_of(const std::vector<TickEvents>& ticks) {
    std::size_t count = 0;
    for (const TickEvents& tick : ticks) {
        count += tick.events.size();
    }
    return count;
}

}  // namespace isostep::test
