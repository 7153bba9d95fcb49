// The scratch of continuous collision, and the stages that share it.
#pragma once

#include <utility>
#include <vector>

#include "collision/continuous.hpp"
#include "collision/continuous/courses.hpp"
#include "geometry/function_ref.hpp"
#include "state/bodies.hpp"

namespace isostep::continuous {

/// Two awake proxies whose swept boxes meet.
struct Encounter {
    Slot first = none;
    Slot second = none;
};

struct Impact {
    double time = 1;
    PairKey key{};
    Encounter between{};
    bool jammed = false;
};

/// What has struck a body that yields to moving ones.
struct Struck {
    /// The last round in which its stop moved.
    std::uint32_t round = 0;
    /// The body that takes it along from `time` on.
    Slot carrier = none;
    double time = 1;
};

struct Lists {
    struct alignas(64) Found {
        std::vector<std::uint32_t> fast;
        std::vector<std::uint32_t> bullets;
        std::vector<Slot> sleepers;
        std::vector<Encounter> encounters;
        std::vector<Impact> impacts;
        std::vector<Crossing> crossings;
    };

    // By awake body.
    std::vector<Course> courses;
    std::vector<Struck> struck;

    // These are in no order. Numbers are indices of awake bodies, and one that is stopped or
    // carried counts as fast.
    std::vector<std::uint32_t> fast;
    std::vector<std::uint32_t> bullets;
    std::vector<Slot> sleepers;
    std::vector<Encounter> encounters;
    std::vector<Impact> impacts;

    // Scratch of `stop_jointed_bodies`.
    std::vector<std::pair<double, BodyId>> stopped;
    std::vector<Slot> spreading;

    PackedTree tree;
    std::vector<PackedTree::Item> tree_items;
    std::vector<Found> by_worker;

    void count_as_fast(std::uint32_t index) {
        if (!std::exchange(courses[index].listed, true)) {
            fast.push_back(index);
        }
    }
};

/// Whether the shape is swept against moving bodies. A kinematic surface is, since it has no
/// thickness that would catch what falls on it.
inline bool acts_as_bullet(const Body& body, const Shape& shape) {
    return !shape.sensor &&
           (body.bullet || (body.type == BodyType::kinematic && is_surface(shape)));
}

/// Whether any of the body's shapes may be.
inline bool has_bullet_shape(const State& state, const Body& body) {
    return body.bullet || is_moving_surface(state, body);
}

/// Calls `visit(other)` for each proxy of a resting tree that is in the way of `swept`.
template <class Visit>
void for_each_in_way(const State& state, const AabbTree& tree, const SweptBox& swept,
                     const Visit& visit) {
    // The bounds alone are quick to test, and only a long way leaves much of them empty.
    const BoxProbe probe(enclosing(swept.bounds()));
    const bool far = swept.is_long();
    tree.traverse(
        [&](const Aabb& box) { return probe.overlaps(box) && (!far || swept.meets(widened(box))); },
        [&](Slot other) {
            if (swept.meets(state.proxies[other].box)) {
                visit(other);
            }
        });
}

/// Fills `encounters` with the pairs whose first is `watched` and for which `wanted` holds.
void find_encounters(Simulation& simulation, FunctionRef<bool(const Proxy&)> watched,
                     FunctionRef<bool(Slot, Slot)> wanted);

/// Where a dynamic body must first stop for a resting one, from the time `from` on.
Stop first_resting_impact(const State& state, const Courses& courses, Slot body, double from);

// The stages, in their order.
void stop_at_resting_bodies(Simulation& simulation);
void stop_jointed_bodies(Simulation& simulation);
void stop_bullets(Simulation& simulation);
void find_crossings(Simulation& simulation);

}  // namespace isostep::continuous
