// The calls of World that change it. Those that read it are in world_reads.cpp and
// world_search.cpp, and saves and snapshots in world_saves.cpp.
#include "isostep/world.hpp"

#include "commands/editor.hpp"
#include "commands/seating.hpp"
#include "rules/referee.hpp"
#include "simulation.hpp"
#include "state/field_check.hpp"

namespace isostep {

namespace {

template <class T>
Result<T> unless_failed(const World& world, T value) {
    Status status = world.status();
    return status.ok() ? Result<T>(std::move(value)) : std::move(status);
}

/// Whether a world has an asset is not state, so its lack must not decide the fate of a batch.
Result<AssetHandles> hold_assets(const Simulation& simulation, const Frame& frame) {
    AssetHandles held;
    for (const AssetId& id : assets_named_by(frame)) {
        held.push_back(simulation.asset_sources().find(parse_asset_id(id).value_or(AssetKey{})));
        if (!held.back()) {
            return Status{Code::failed_precondition, "batches",
                          "name the asset " + id + ", which this world lacks"};
        }
    }
    return held;
}

void count_entities(const State& state, Counters& counters) {
    counters.bodies = state.bodies.size();
    counters.awake_bodies = count_of(state.bodies.awake());
    counters.shapes = state.shapes.size();
    counters.joints = state.joints.size();
    counters.awake_joints = count_of(state.joint_loads.awake());
    counters.awake_contacts = count_of(state.contacts);
    counters.awake_pairs = count_of(state.pairs);
}

Result<std::uint32_t> only_id(const Result<CreatedIds>& ids) {
    return ids.ok() ? Result<std::uint32_t>(ids->front()) : ids.status();
}

}  // namespace

World::World() : simulation_(std::make_unique<Simulation>()) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Simulation& WorldAccess::simulation(World& world) { return *world.simulation_; }
const Simulation& WorldAccess::simulation(const World& world) { return *world.simulation_; }

Result<World> World::create(const Scene& scene, const Execution& execution) {
    const FloatEnvironment environment;
    World world;
    if (Status status = world.set_execution(execution); !status.ok()) {
        return status;
    }
    const Result<Plan> plan = admit(*world.simulation_, scene);
    if (!plan.ok()) {
        return plan.status();
    }
    carry_out(*world.simulation_, scene, *plan);
    if (const Status status = world.status(); !status.ok()) {
        return status.within("bodies");
    }
    return world;
}

Status World::set_execution(const Execution& execution) {
    const Kernels* kernels = kernels_for(execution.simd);
    if (kernels == nullptr) {
        std::string message =
            std::string(simd_name(execution.simd)) + " is not available here; there is";
        for (const Simd simd : available_simd()) {
            message += (simd == Simd::scalar ? " " : ", ") + std::string(simd_name(simd));
        }
        return {Code::invalid_argument, "simd", message};
    }
    simulation_->kernels = kernels;
    simulation_->workers = Workers(execution.tasks);
    simulation_->store =
        execution.assets != nullptr ? execution.assets : simulation_->own_store.get();
    simulation_->stopwatch = Stopwatch(execution.now_ns);
    simulation_->schedule.current = false;
    simulation_->solver = {};
    simulation_->rules = execution.rules;
    simulation_->rules_id = execution.rules != nullptr ? execution.rules->id() : RulesId{};
    return {};
}

Result<TickResult> World::advance(const Frame& frame) {
    const FloatEnvironment environment;
    Simulation& simulation = *simulation_;
    const Result<AssetHandles> assets = hold_assets(simulation, frame);
    if (Status refusal = first_failure({status(), check_frame(simulation.state, frame),
                                        check_rules(*this, frame), assets.status()});
        !refusal.ok()) {
        return refusal;
    }
    simulation.stopwatch.start();
    simulation.profile = {};
    simulation.events.begin_stage();
    Referee referee(*this, frame);
    seat_players(*this, frame);
    TickResult result;
    for (const Batch& batch : frame.batches) {
        result.batches.push_back(apply(batch));
    }
    simulation.trace(TickPhase::frame);
    if (status().ok()) {
        simulation.rules_failure = referee.before_step();
    }
    simulation.trace(TickPhase::rules_before_step);
    if (status().ok()) {
        isostep::step(simulation);
    }
    simulation.events.end_stage();
    if (status().ok()) {
        simulation.rules_failure = referee.after_step();
    }
    simulation.trace(TickPhase::rules_after_step);
    simulation.stopwatch.charge(&PhaseTimes::commands_ns);
    simulation.events.end_tick();
    result.events = simulation.events.events();
    result.game_events = simulation.events.game_events();
    result.rule_commands = referee.take_commands();
    simulation.profile.times = simulation.stopwatch.times();
    count_entities(simulation.state, simulation.profile.counters);
    return unless_failed(*this, std::move(result));
}

bool World::step() { return advance({.tick = tick() + 1}).ok(); }

Result<CreatedIds> World::apply(const Batch& batch) {
    const FloatEnvironment environment;
    Result<Plan> plan = status().ok() ? admit(*simulation_, batch) : status();
    if (!plan.ok()) {
        return plan.status();
    }
    carry_out(*simulation_, batch, *plan);
    return unless_failed(*this, std::move(plan->ids));
}

Status World::status() const {
    if (!simulation_->state.has_too_many_pairs()) {
        return simulation_->rules_failure;
    }
    return {Code::resource_exhausted, "",
            "more than " + std::to_string(simulation_->state.pair_limit()) +
                " pairs of shapes overlap, the limit max_pairs; are many bodies in one place?"};
}

Result<BodyId> World::create_body(const BodyDef& body) { return only_id(apply({{body}})); }

Result<JointId> World::create_joint(const JointDef& joint) { return only_id(apply({{joint}})); }

}  // namespace isostep
