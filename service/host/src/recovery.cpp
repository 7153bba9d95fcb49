// From a stored world to a room's setup.
#include <algorithm>
#include <utility>

#include "isostep/host/crash_log.hpp"
#include "isostep/host/reply.hpp"
#include "isostep/host/stored_world.hpp"
#include "isostep/rules.hpp"
#include "isostep/wire.hpp"

namespace isostep::service {
namespace {

constexpr int crashes_that_set_aside = 2;

Status check_hash(const World& world, Hash stored) {
    if (world.hash() == stored) {
        return {};
    }
    return {Code::data_loss, "",
            "tick " + std::to_string(world.tick()) + " has the hash " + to_hex(world.hash()) +
                ", and was stored with " + to_hex(stored)};
}

Status run_frames(const StoredTail& tail, World& world, std::vector<Hash>& hashes) {
    Status status = check_hash(world, tail.hash);
    for (auto sealed = tail.frames.begin(); status.ok() && sealed != tail.frames.end(); ++sealed) {
        hashes.push_back(world.hash());
        Result<Frame> frame = decode_frame(sealed->frame);
        if (frame.ok() && world.runs_rules()) {
            frame->rule_commands.reset();
        }
        status = frame.ok() ? world.advance(*frame).status() : frame.status();
        status = status.ok() ? check_hash(world, sealed->hash) : status;
    }
    return status;
}

Status read_script(const StoredSetup& stored, AssetStore& store, RoomSetup& setup) {
    const Result<Scene> scene = decode_scene(stored.script);
    if (!scene.ok()) {
        return scene.status().within("script");
    }
    CheckedScript script{Script(*scene), {}, stored.script};
    for (const AssetId& id : stored.script_assets) {
        if (script.assets.emplace_back(store.find(id)) == nullptr) {
            return {Code::data_loss, "", "the asset " + id + " is missing"};
        }
    }
    setup.script = std::make_shared<const CheckedScript>(std::move(script));
    return {};
}

Status read_calls(const StoredTail& tail, AssetStore& store, RecoveredWorld& world) {
    for (const std::string& bytes : tail.queued) {
        Result<Frame> frame = decode_frame(bytes);
        Result<CheckedBatch> batch =
            frame.ok() ? CheckedBatch::make(std::move(frame->batches.at(0)), store)
                       : frame.status();
        if (!batch.ok()) {
            return batch.status().within("queued");
        }
        world.setup.comeback->batches.push_back(*std::move(batch));
    }
    for (const std::string& bytes : tail.requests) {
        Result<RequestOutcome> outcome = wire::decode<RequestOutcome>(bytes);
        if (!outcome.ok()) {
            return outcome.status().within("requests");
        }
        world.past.requests.push_back(*std::move(outcome));
    }
    return {};
}

std::string why_held(const World& world, const StoredWorld& stored, std::size_t frames_left) {
    if (const Status status = check_can_host(world); !status.ok() && !world.game().finished) {
        return "it " + status.message + ": run it on one that has them, or destroy it";
    }
    if (frames_left == 0) {
        return "";
    }
    return "its last " + std::to_string(frames_left) + " ticks need simulation version " +
           std::to_string(stored.build.simulation_version) + ": run it on release " +
           stored.build.release + ", or resume it to go on from tick " +
           std::to_string(world.tick());
}

Status rebuild(const StoredWorld& stored, const StoredTail& tail, const StoredSetup& setup,
               bool clean, const Execution& execution, RecoveredWorld& world) {
    Result<World> state = World::from_snapshot(tail.snapshot, execution);
    if (Status status =
            state.ok() ? read_script(setup, *execution.assets, world.setup) : state.status();
        !status.ok()) {
        return status;
    }
    WorldPast& past = world.past;
    Comeback& comeback = *world.setup.comeback;
    past.is_upgraded = stored.build.simulation_version != simulation_version;
    comeback.epoch += clean && !past.is_upgraded ? 0 : 1;
    if (!past.is_upgraded) {
        comeback.hashes = tail.earlier_hashes;
        if (Status status = run_frames(tail, *state, comeback.hashes); !status.ok()) {
            return status;
        }
    }
    const std::size_t frames_left = past.is_upgraded ? tail.frames.size() : 0;
    past.hold = why_held(*state, stored, frames_left);
    world.setup.world = *std::move(state);
    return frames_left == 0 ? read_calls(tail, *execution.assets, world) : Status{};
}

}  // namespace

Result<RecoveredWorld> recover(const StoredWorld& stored, const Result<StoredTail>& tail,
                               int crashes, const Execution& execution) {
    const Suspect suspect(stored.number);
    const Result<StoredSetup> setup = wire::decode<StoredSetup>(stored.setup);
    const Result<StoredStanding> standing = wire::decode<StoredStanding>(stored.standing);
    if (!tail.ok() && tail.status().code != Code::data_loss) {
        return tail.status();
    }
    RecoveredWorld world{.past = {.place = {stored.number}}};
    if (tail.ok()) {
        world.past.place = {stored.number, tail->place.part,
                            tail->place.tick + tail->frames.size()};
        world.past.hash = tail->frames.empty() ? tail->hash : tail->frames.back().hash;
        world.past.ticks_since_snapshot = tail->frames.size();
    }
    Status status = catch_failure([&] {
        for (const Status& each :
             {stored.damage, setup.status(), standing.status(), tail.status()}) {
            if (!each.ok()) {
                return each;
            }
        }
        world.setup.clock = {setup->clock, std::chrono::milliseconds(setup->strict_timeout_ms)};
        world.setup.match = setup->match;
        world.setup.comeback = {.epoch = standing->epoch, .standing = standing->room};
        world.past.request_id = setup->request_id;
        world.past.abandoned = standing->abandoned;
        world.past.failure = standing->failure;
        world.past.move = standing->move;
        if (crashes >= crashes_that_set_aside) {
            return Status{Code::internal, "",
                          "it has brought the server down " + std::to_string(crashes) + " times"};
        }
        return standing->failure.empty()
                   ? rebuild(stored, *tail, *setup, standing->clean, execution, world)
                   : Status{};
    });
    if (!status.ok()) {
        world.past.failure =
            "world " + stored.id +
            " is set aside, and its recording can be downloaded: " + status.to_string();
    }
    return world;
}

}  // namespace isostep::service
