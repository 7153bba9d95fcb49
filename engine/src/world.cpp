// The calls of World that change it. Those that read it are in world_queries.cpp, and saves and
// snapshots in world_saves.cpp.
#include "isostep/world.hpp"

#include "commands/editor.hpp"
#include "commands/seating.hpp"
#include "simulation.hpp"
#include "state/field_check.hpp"

namespace isostep {

namespace {

template <class T>
Result<T> unless_failed(const World& world, T value) {
    Status status = world.status();
    return status.ok() ? Result<T>(std::move(value)) : std::move(status);
}

}  // namespace

World::World() : simulation_(std::make_unique<Simulation>()) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Simulation& WorldAccess::simulation(World& world) { return *world.simulation_; }

Result<World> World::create(const Scene& scene, const Execution& execution) {
    const FloatEnvironment environment;
    World world;
    if (Status status = world.set_execution(execution); !status.ok()) {
        return status;
    }
    const Result<Plan> plan = admit(world.simulation_->state, scene);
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
    simulation_->schedule.current = false;
    return {};
}

Result<TickResult> World::advance(const Frame& frame) {
    const FloatEnvironment environment;
    if (Status refusal = first_failure({status(), check_frame(simulation_->state, frame)});
        !refusal.ok()) {
        return refusal;
    }
    seat_players(simulation_->state, frame);
    TickResult result;
    for (const Batch& batch : frame.batches) {
        result.batches.push_back(apply(batch));
    }
    if (status().ok()) {
        isostep::step(*simulation_);
    }
    return unless_failed(*this, std::move(result));
}

bool World::step() { return advance({.tick = tick() + 1}).ok(); }

Result<CreatedIds> World::apply(const Batch& batch) {
    const FloatEnvironment environment;
    Result<Plan> plan = status().ok() ? admit(simulation_->state, batch) : status();
    if (!plan.ok()) {
        return plan.status();
    }
    carry_out(*simulation_, batch, *plan);
    return unless_failed(*this, std::move(plan->ids));
}

Status World::status() const {
    if (!simulation_->state.has_too_many_pairs()) {
        return {};
    }
    return {Code::resource_exhausted, "",
            "more than " + std::to_string(simulation_->state.pair_limit()) +
                " pairs of shapes overlap, the limit max_pairs; are many bodies in one place?"};
}

Result<BodyId> World::create_body(const BodyDef& body) {
    const Result<CreatedIds> ids = apply({{body}});
    if (!ids.ok()) {
        return ids.status();
    }
    return ids->front();
}

}  // namespace isostep
