#include "collision/continuous.hpp"

#include "collision/continuous/lists.hpp"
#include "simulation.hpp"
#include "tasks/prefetch.hpp"

namespace isostep {
namespace {

using continuous::Course;
using continuous::has_bullet_shape;
using continuous::Lists;

constexpr std::uint32_t bodies_per_task = 256;
/// So few are still in the cache when they have been measured.
constexpr std::uint32_t bodies_per_batch = 8;

void list_if_fast(const State& state, std::uint32_t index, Course& course, Lists::Found& found) {
    const Body& body = state.bodies.awake()[index];
    if (body.shape_count > 0 && is_fast(course, body.thickness, state.metre())) {
        course.listed = true;
        found.fast.push_back(index);
    }
    if (has_bullet_shape(state, body)) {
        found.bullets.push_back(index);
    }
}

void list_fast_bodies(Simulation& simulation) {
    const State& state = simulation.state;
    Lists& lists = *simulation.continuous.lists;
    lists.by_worker.resize(simulation.workers.count());
    simulation.workers.for_ranges(
        lists.courses.size(), bodies_per_task, [&](auto begin, auto end, auto worker) {
            for (std::uint32_t first = begin; first < end; first += bodies_per_batch) {
                const std::uint32_t count = std::min(bodies_per_batch, end - first);
                measure(std::span(lists.courses).subspan(first, count),
                        state.bodies.awake().subspan(first, count), state.tick_seconds());
                for (std::uint32_t index = first; index < first + count; ++index) {
                    prefetch(item_ahead(state.bodies.awake(), index + bodies_per_batch));
                    prefetch(item_ahead(lists.courses, index + bodies_per_batch));
                    list_if_fast(state, index, lists.courses[index], lists.by_worker[worker]);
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
                prefetch(item_ahead(state.bodies.awake(), index));
                prefetch(item_ahead(courses, index));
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
