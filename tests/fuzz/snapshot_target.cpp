// Anyone can compute a snapshot's checksum and hash, so this puts them right, and the fuzzer
// reaches what lies behind them.
#include "fuzz/targets.hpp"
#include "isostep/wire.hpp"
#include "room/arena.hpp"
#include "simulation.hpp"
#include "snapshot/rebuild.hpp"
#include "snapshot/snapshot.hpp"
#include "snapshot/validation.hpp"
#include "state/hash_tree.hpp"

namespace isostep::fuzz {
namespace {

std::vector<std::string> seeds() {
    std::vector<std::string> snapshots;
    for (const Scene& scene : small_scenes()) {
        // One in motion, and one that may have come to rest.
        for (const Tick tick : {20, 200}) {
            snapshots.push_back(test::world_after(scene, tick).snapshot());
        }
    }
    return snapshots;
}

bool run(std::string_view bytes) {
    static_cast<void>(World::from_snapshot(bytes));
    static_cast<void>(assets_named_by_snapshot(bytes));
    Result<SnapshotContents> contents = wire::decode<SnapshotContents>(bytes);
    if (!contents.ok()) {
        return false;
    }
    Simulation rebuilt;
    if (validate(*contents).ok() && rebuild(*contents, rebuilt.asset_sources(), 0, rebuilt).ok()) {
        contents->hash = root_hash(rebuilt.state, rebuilt.workers);
    }
    Result<World> world = World::from_snapshot(encode_snapshot(*contents));
    if (world.ok()) {
        exercise(*world);
    }
    return world.ok();
}

}  // namespace

Target snapshot_target() { return {"snapshot", seeds, run}; }

}  // namespace isostep::fuzz
