// Bodies that are joined stop together. One that stopped alone would leave its joints stretched by
// the rest of the others' travel, and they would fire back like springs.
#include <algorithm>

#include "collision/continuous/lists.hpp"
#include "simulation.hpp"
#include "tuning.hpp"

namespace isostep::continuous {
namespace {

/// A body that has little way left goes on, and so do those beyond it.
bool must_follow(const State& state, const Body& body, const Course& course, double stop) {
    return is_dynamic(body) && stop < course.stop &&
           (course.stop - stop) * (length(course.step) + course.bulge) >
               tuning::speculative_distance_m * state.metre();
}

void spread_stop(const State& state, Lists& lists, std::uint32_t first) {
    const double stop = lists.courses[first].stop;
    lists.spreading.assign(1, state.bodies.awake_slot(first));
    while (!lists.spreading.empty()) {
        const Slot body = lists.spreading.back();
        lists.spreading.pop_back();
        state.joints_of_body.for_each_edge(body, [&](Slot slot) {
            const Joint& joint = state.joints[slot];
            const Slot other = joint.slot_a == body ? joint.slot_b : joint.slot_a;
            const std::uint32_t index = state.bodies.awake_index(other);
            if (index != none && state.joint_loads.is_awake(joint.load) &&
                must_follow(state, state.bodies[other], lists.courses[index], stop)) {
                lists.courses[index].stop = stop;
                lists.courses[index].jammed = false;
                lists.count_as_fast(index);
                lists.spreading.push_back(other);
            }
        });
    }
}

}  // namespace

void stop_jointed_bodies(Simulation& simulation) {
    const State& state = simulation.state;
    Lists& lists = *simulation.continuous.lists;
    lists.stopped.clear();
    for (const std::uint32_t index : lists.fast) {
        if (lists.courses[index].stop < 1 &&
            state.joints_of_body.degree(state.bodies.awake_slot(index)) > 0) {
            lists.stopped.emplace_back(lists.courses[index].stop, state.bodies.awake()[index].id);
        }
    }
    std::sort(lists.stopped.begin(), lists.stopped.end());
    for (const auto& [time, id] : lists.stopped) {
        spread_stop(state, lists, state.bodies.awake_index(state.body_slots.find(id)));
    }
}

}  // namespace isostep::continuous
