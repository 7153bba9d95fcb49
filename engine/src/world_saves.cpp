// The calls of World and Save that keep and bring back its state.
#include "isostep/world.hpp"
#include "simulation.hpp"
#include "snapshot/snapshot.hpp"
#include "state/save.hpp"

namespace isostep {

Save::Save() = default;
Save::Save(Save&& other) noexcept = default;
Save& Save::operator=(Save&& other) noexcept = default;
Save::~Save() = default;

bool Save::empty() const { return state_ == nullptr; }

Tick Save::tick() const { return empty() ? 0 : state_->tick; }

std::string Save::snapshot(SnapshotAssets assets) const {
    World world;
    world.restore(*this);
    return world.snapshot(assets);
}

AssetHandles Save::assets() const { return empty() ? AssetHandles{} : assets_of(*state_->assets); }

std::size_t World::save(Save& into) {
    if (into.empty()) {
        into.state_ = std::make_unique<SavedState>();
    }
    into.state_->revisions = simulation_->revisions;
    return save_state(simulation_->state, *into.state_, simulation_->workers);
}

std::size_t World::restore(const Save& save) {
    if (save.empty()) {
        simulation_->state_replaced();
        simulation_->state = {};
        return 0;
    }
    simulation_->state_replaced(save.state_->revisions);
    return restore_state(*save.state_, simulation_->state, simulation_->workers);
}

std::string World::snapshot(SnapshotAssets assets) const {
    return encode_snapshot(contents_of(simulation_->state, assets));
}

Status World::load(std::string_view snapshot) {
    const FloatEnvironment environment;
    return load_snapshot(snapshot, *simulation_);
}

Result<World> World::from_snapshot(std::string_view bytes, const Execution& execution) {
    World world;
    Status status = world.set_execution(execution);
    if (status.ok()) {
        status = world.load(bytes);
    }
    if (!status.ok()) {
        return status;
    }
    return world;
}

}  // namespace isostep
