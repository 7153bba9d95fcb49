// A world's insides: its state, the means to step it, and scratch that the phases reuse. Scratch
// keeps its capacity from tick to tick, and carries nothing that could change a result.
#pragma once

#include "assets/cooker.hpp"
#include "collision/broad_phase.hpp"
#include "collision/continuous.hpp"
#include "collision/narrow_phase.hpp"
#include "collision/pair_repair.hpp"
#include "collision/sensors.hpp"
#include "controllers/controllers.hpp"
#include "dynamics/contact_graph.hpp"
#include "dynamics/hits.hpp"
#include "dynamics/islands.hpp"
#include "dynamics/lookahead.hpp"
#include "dynamics/schedule.hpp"
#include "dynamics/solver.hpp"
#include "event_log.hpp"
#include "isostep/trace.hpp"
#include "state/save.hpp"
#include "state/state.hpp"
#include "stopwatch.hpp"
#include "tasks/picker.hpp"
#include "tasks/removal.hpp"
#include "tasks/workers.hpp"

namespace isostep {

struct Simulation {
    State state;

    Workers workers;
    const Kernels* kernels = kernels_for(Simd::automatic);

    /// The caller's, or else the world's own.
    std::unique_ptr<AssetStore> own_store = std::make_unique<AssetStore>();
    AssetStore* store = own_store.get();
    /// Held for the scene's script, in id order.
    AssetHandles scene_assets;

    const Rules* rules = nullptr;
    /// `rules->id()`, which would allocate on each call.
    RulesId rules_id;
    /// Not ok once the rules have failed.
    Status rules_failure;

    EventLog events;
    Profile profile;
    Stopwatch stopwatch;
    /// Present within `trace_tick`.
    std::optional<std::vector<Hash>> phase_hashes;

    Picker picker;
    Removal removal;
    Disturbed disturbed;
    ControllerScratch controllers;
    std::vector<Lead> leads;
    BroadPhaseScratch broad_phase;
    NarrowPhaseScratch narrow_phase;
    ContactGraphScratch contact_graph;
    SolverScratch solver;
    HitScratch hits;
    ContinuousScratch continuous;
    SensorScratch sensors;

    // These two are found from the awake bodies, contacts and joints, and stand until those change.
    Islands islands;
    Schedule schedule;
    Revisions revisions{std::make_shared<const char>()};

    /// Call as each phase ends.
    void trace(TickPhase phase);

    /// Call when an awake body or contact comes, goes or changes its place.
    void graph_changed() {
        ++revisions.graph;
        islands.current = false;
        schedule.current = false;
    }

    /// Call when an awake joint comes, goes or changes, or one of its bodies changes its type.
    void joints_changed() {
        ++revisions.joints;
        schedule.joint_colors_current = false;
        graph_changed();
    }

    /// Call when a load gives it another state, or a restore that of a save with these revisions.
    void state_replaced(const Revisions& saved = {}) {
        if (saved.world != revisions.world || saved.joints != revisions.joints) {
            joints_changed();
        } else if (saved.graph != revisions.graph) {
            graph_changed();
        }
        events.clear();
        rules_failure = {};
    }

    [[nodiscard]] AssetSources asset_sources() const {
        return {store, &state.assets, &scene_assets};
    }
};

/// One step of the physics, after the frame has been applied.
void step(Simulation& simulation);

struct WorldAccess {
    static Simulation& simulation(World& world);
    static const Simulation& simulation(const World& world);
};

}  // namespace isostep
