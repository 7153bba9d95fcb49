// Bullets against moving bodies, by their relative motion.
//
// Of two bullets, both stop where they meet. Any other body keeps its whole tick, and carries the
// bullet along from the moment of the impact, so that the two touch when the tick ends.
//
// A stop changes what else the bullet meets, and what meets it. So impacts are taken in the order
// of (time, ids), and a bullet that has stopped is swept again in the next round.
#include <algorithm>
#include <tuple>

#include "collision/continuous/lists.hpp"
#include "collision/proxies.hpp"
#include "simulation.hpp"
#include "tuning.hpp"

namespace isostep::continuous {
namespace {

/// One of the two is a bullet. Nothing stops a kinematic one, so then the other gives way.
bool yields(const Body& body, const Body& other) {
    return is_dynamic(body) && (body.bullet || !is_dynamic(other));
}

std::uint32_t body_index(const State& state, Slot proxy) {
    return state.bodies.awake_index(state.proxies[proxy].body);
}

void find_bullets_encounters(Simulation& simulation) {
    const State& state = simulation.state;
    const Courses courses(state, simulation.continuous.lists->courses);
    const auto is_bullet = [&](const Proxy& proxy) {
        return acts_as_bullet(state.bodies[proxy.body], state.shapes[proxy.shape]);
    };
    find_encounters(simulation, is_bullet, [&](Slot bullet, Slot other) {
        const Proxy& second = state.proxies[other];
        const bool found_by_other =
            is_bullet(second) && key_of(second) < key_of(state.proxies[bullet]);
        return !found_by_other && pair_between(state, bullet, other).has_value();
    });
}

/// Fills `impacts` for the bodies that stopped in the round before, which at first are all.
void find_impacts(Simulation& simulation, std::uint32_t round) {
    const State& state = simulation.state;
    Lists& lists = *simulation.continuous.lists;
    const Courses courses(state, lists.courses);
    const auto changed = [&](Slot proxy) {
        return lists.struck[body_index(state, proxy)].round + 1 == round;
    };
    simulation.workers.for_ranges(
        lists.encounters.size(), 64, [&](auto begin, auto end, auto worker) {
            for (std::uint32_t index = begin; index < end; ++index) {
                const auto [first, second] = lists.encounters[index];
                if ((!changed(first) && !changed(second)) || !courses.pass_fast(first, second)) {
                    continue;
                }
                const Proxy& one = state.proxies[first];
                const Proxy& other = state.proxies[second];
                const auto stop = yields(state.bodies[one.body], state.bodies[other.body])
                                      ? courses.impact(second, first)
                                      : courses.impact(first, second);
                if (stop && stop->time < 1) {
                    lists.by_worker[worker].impacts.push_back(
                        {stop->time, {key_of(one), key_of(other)}, {first, second}, stop->jammed});
                }
            }
        });
    lists.impacts.clear();
    drain_into(lists.impacts, lists.by_worker, &Lists::Found::impacts);
    std::sort(lists.impacts.begin(), lists.impacts.end(), [](const Impact& a, const Impact& b) {
        return std::tie(a.time, a.key) < std::tie(b.time, b.key);
    });
}

/// Returns whether the body's stop moved.
bool give_way(const State& state, Lists& lists, Slot body, Slot other, const Stop& stop,
              std::uint32_t round) {
    if (!yields(state.bodies[body], state.bodies[other])) {
        return false;
    }
    const std::uint32_t index = state.bodies.awake_index(body);
    Struck& struck = lists.struck[index];
    const double time = stop.time;
    const bool sooner = time < lists.courses[index].stop;
    if (sooner) {
        lists.courses[index].stop = time;
        // Between two dynamic bodies, the speed that is lost would be momentum.
        lists.courses[index].jammed = stop.jammed && !is_dynamic(state.bodies[other]);
        struck = {round};
    }
    if (time < struck.time && !yields(state.bodies[other], state.bodies[body])) {
        struck.carrier = other;
        struck.time = time;
    }
    return sooner;
}

/// Returns whether any stop moved.
bool take_impacts(const State& state, Lists& lists, std::uint32_t round) {
    // A body that is struck this late stays where it started, which ends any chain of stops.
    const bool late = round > tuning::bullet_rounds;
    bool moved = false;
    for (const Impact& impact : lists.impacts) {
        const Slot a = state.proxies[impact.between.first].body;
        const Slot b = state.proxies[impact.between.second].body;
        const auto is_stale = [&](Slot body) {
            return lists.struck[state.bodies.awake_index(body)].round == round;
        };
        if (late || (!is_stale(a) && !is_stale(b))) {
            const Stop stop{late ? 0 : impact.time, impact.jammed};
            moved = give_way(state, lists, a, b, stop, round) || moved;
            moved = give_way(state, lists, b, a, stop, round) || moved;
        }
    }
    return moved;
}

/// A body is carried only as far as the resting ones allow.
void carry(const State& state, Lists& lists, std::uint32_t index) {
    const Courses courses(state, lists.courses);
    const Struck& struck = lists.struck[index];
    const Slot body = state.bodies.awake_slot(index);
    Course& course = lists.courses[index];
    course.carry = courses.carry_of(body, struck.carrier, struck.time);
    if (course.is_carried()) {
        const double end = first_resting_impact(state, courses, body, course.stop).time;
        course.carry = course.carry * static_cast<float>((end - course.stop) / (1 - course.stop));
    }
}

}  // namespace

void stop_bullets(Simulation& simulation) {
    const State& state = simulation.state;
    Lists& lists = *simulation.continuous.lists;
    find_bullets_encounters(simulation);
    if (lists.encounters.empty()) {
        return;
    }
    lists.struck.assign(lists.courses.size(), {});
    std::uint32_t round = 0;
    do {
        find_impacts(simulation, ++round);
    } while (take_impacts(state, lists, round));

    for (std::uint32_t index = 0; index < lists.struck.size(); ++index) {
        if (lists.struck[index].carrier != none) {
            carry(state, lists, index);
        }
        if (lists.courses[index].stop < 1) {
            lists.count_as_fast(index);
        }
    }
}

}  // namespace isostep::continuous
