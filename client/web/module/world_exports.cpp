// A world with no server: for a clip, a test or a game that is played alone.
#include <utility>

#include "instance.hpp"

namespace isostep::web {
namespace {

int adopt(Result<World> world) {
    if (!world.ok()) {
        return reply(world.status());
    }
    instance().world = *std::move(world);
    return 0;
}

}  // namespace

ISOSTEP_EXPORT int world_create() {
    const Result<Scene> scene = decode_scene(instance().input);
    if (!scene.ok()) {
        return reply(scene.status());
    }
    instance().script = Script(*scene);
    return adopt(World::create(*scene, instance().execution()));
}

ISOSTEP_EXPORT int world_load() {
    return adopt(World::from_snapshot(instance().input, instance().execution()));
}

/// The output is its id.
ISOSTEP_EXPORT int world_add_asset() {
    const Result<AssetHandle> asset = instance().assets.cook(std::move(instance().input));
    if (!asset.ok()) {
        return reply(asset.status());
    }
    instance().assets.keep(*asset);
    return reply(info_of(**asset).id);
}

ISOSTEP_EXPORT int world_advance() {
    const Result<Frame> frame = decode_frame(instance().input);
    return reply(frame.ok() ? instance().world.advance(*frame).status() : frame.status());
}

ISOSTEP_EXPORT int world_step() {
    World& world = instance().world;
    Frame frame{.tick = world.tick() + 1};
    instance().script.add_to(frame);
    return reply(world.advance(frame).status());
}

ISOSTEP_EXPORT int world_snapshot() { return reply(instance().world.snapshot()); }

ISOSTEP_EXPORT void world_save(std::uint32_t slot) {
    instance().world.save(instance().saves[slot]);
}

ISOSTEP_EXPORT int world_restore(std::uint32_t slot) {
    const auto found = instance().saves.find(slot);
    if (found == instance().saves.end()) {
        return reply(Status{Code::not_found, "slot", "has no save"});
    }
    instance().world.restore(found->second);
    return 0;
}

}  // namespace isostep::web
