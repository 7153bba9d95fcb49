#include "collision/continuous.hpp"

#include "collision/continuous/lists.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

using continuous::Course;
using continuous::has_bullet_shape;
using continuous::Lists;

constexpr std::uint32_t bodies_per_task = 256;

void list_fast_bodies(Simulation& simulation) {
    const State& state = simulation.state;
    Lists& lists = *simulation.continuous.lists;
    const float tick_s = state.tick_seconds();
    lists.by_worker.resize(simulation.workers.count());
    simulation.workers.for_ranges(
        lists.courses.size(), bodies_per_task, [&](auto begin, auto end, auto worker) {
            measure(std::span(lists.courses).subspan(begin, end - begin),
                    state.bodies.awake().subspan(begin, end - begin), tick_s);
            for (std::uint32_t index = begin; index < end; ++index) {
                const Body& body = state.bodies.awake()[index];
                if (body.shape_count > 0 &&
                    is_fast(lists.courses[index], body.thickness, state.metre())) {
                    lists.courses[index].listed = true;
                    lists.by_worker[worker].fast.push_back(index);
                }
                if (has_bullet_shape(state, body)) {
                    lists.by_worker[worker].bullets.push_back(index);
                }
            }
        });
    lists.fast.clear();
    lists.bullets.clear();
    drain_into(lists.fast, lists.by_worker, &Lists::Found::fast);
    drain_into(lists.bullets, lists.by_worker, &Lists::Found::bullets);
}

}  // namespace

ContinuousScratch::ContinuousScratch() : lists(std::make_unique<Lists>()) {}
ContinuousScratch::ContinuousScratch(ContinuousScratch&& other) noexcept = default;
ContinuousScratch& ContinuousScratch::operator=(ContinuousScratch&& other) noexcept = default;
ContinuousScratch::~ContinuousScratch() = default;

void note_starts(Simulation& simulation) {
    const State& state = simulation.state;
    std::vector<Course>& courses = simulation.continuous.lists->courses;
    courses.resize(state.bodies.awake().size());
    simulation.workers.for_ranges(
        courses.size(), bodies_per_task, [&](auto begin, auto end, auto /*worker*/) {
            for (std::uint32_t index = begin; index < end; ++index) {
                courses[index] = continuous::course_from(state.bodies.awake()[index], state);
            }
        });
}

void stop_fast_bodies(Simulation& simulation) {
    State& state = simulation.state;
    const Lists& lists = *simulation.continuous.lists;
    // A step that failed may have left some.
    simulation.continuous.crossings.clear();
    list_fast_bodies(simulation);
    continuous::stop_at_resting_bodies(simulation);
    if (!state.joint_loads.awake().empty()) {
        continuous::stop_jointed_bodies(simulation);
    }
    if (!lists.bullets.empty()) {
        continuous::stop_bullets(simulation);
    }
    if (state.sensor_count > 0) {
        continuous::find_crossings(simulation);
    }
    simulation.workers.for_ranges(
        lists.fast.size(), bodies_per_task, [&](auto begin, auto end, auto /*worker*/) {
            for (const std::uint32_t index : std::span(lists.fast).subspan(begin, end - begin)) {
                if (lists.courses[index].stop < 1) {
                    follow(lists.courses[index], state.bodies.awake()[index], state.tick_seconds());
                }
            }
        });
    simulation.profile.counters.fast_bodies = count_of(lists.fast);
}

}  // namespace isostep
