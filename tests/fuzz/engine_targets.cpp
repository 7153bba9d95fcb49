#include "engine/features/random_commands.hpp"
#include "fuzz/targets.hpp"
#include "room/arena.hpp"
#include "targets/playground.hpp"

namespace isostep::fuzz {
namespace {

std::vector<std::string> asset_seeds() {
    const Hull tetrahedron{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    return {encode_asset({tetrahedron}),         encode_asset({Cylinder{0.3F, 0.3F, 12}}),
            encode_asset({Cone{0.3F, 0.3F, 8}}), encode_asset({test::groove()}),
            encode_asset({test::bowl()}),        encode_asset({test::dumbbell()})};
}

bool run_asset(std::string_view bytes) {
    AssetStore store;
    const Result<AssetHandle> asset = store.cook(std::string(bytes));
    if (!asset.ok()) {
        return false;
    }
    const AssetId id = info_of(**asset).id;
    World world = *World::create({}, {.assets = &store});
    // Some assets are too large for a shape, and some cannot move.
    static_cast<void>(world.create_body({.type = BodyType::static_body, .shapes = {{id}}}));
    static_cast<void>(world.create_body({.position = {0.1, 0.3, 0}, .shapes = {{id}}}));
    static_cast<void>(world.create_body({.position = {0, 0.4, 0}, .shapes = {{Sphere{0.5F}}}}));
    static_cast<void>(
        world.create_body({.position = {0.5, 0.2, 0.5}, .shapes = {{Box{{1, 1, 1}}}}}));
    exercise(world);
    return true;
}

const Save& playground_under_way() {
    static const Save save = [] {
        Save state;
        test::world_after(test::playground(), 40).save(state);
        return state;
    }();
    return save;
}

std::vector<std::string> frame_seeds() {
    const Tick tick = playground_under_way().tick() + 1;
    std::vector<std::string> seeds{encode_frame({.tick = tick,
                                                 .joins = {1},
                                                 .inputs = {{2, {.move_x = axis_max}}},
                                                 .assignments = {{3, "player", "team", true}}})};
    test::RandomCommands commands(1);
    while (seeds.size() < 100) {
        seeds.push_back(encode_frame({.tick = tick, .batches = {Batch{{commands.next()}}}}));
    }
    return seeds;
}

bool run_frame(std::string_view bytes) {
    const Result<Frame> frame = decode_frame(bytes);
    if (!frame.ok()) {
        return false;
    }
    World world;
    world.restore(playground_under_way());
    const Hash before = world.hash();
    if (!world.advance(*frame).ok()) {
        require(!world.status().ok() || world.hash() == before, "a refused frame changes nothing");
        return false;
    }
    exercise(world);
    return true;
}

std::vector<std::string> scene_seeds() {
    std::vector<std::string> seeds;
    for (const Scene& scene : small_scenes()) {
        seeds.push_back(encode_scene(scene));
    }
    return seeds;
}

bool run_scene(std::string_view bytes) {
    const Result<Scene> scene = decode_scene(bytes);
    if (!scene.ok()) {
        return false;
    }
    Result<World> world = World::create(*scene);
    if (world.ok()) {
        exercise(*world);
    }
    return world.ok();
}

}  // namespace

Target asset_target() { return {"asset", asset_seeds, run_asset}; }
Target frame_target() { return {"frame", frame_seeds, run_frame}; }
Target scene_target() { return {"scene", scene_seeds, run_scene}; }

}  // namespace isostep::fuzz
