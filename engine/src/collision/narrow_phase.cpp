#include "collision/narrow_phase.hpp"

#include "collision/approach.hpp"
#include "collision/proxies.hpp"
#include "simulation.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

/// Whether any point of shape B may have moved by the pair's slack, seen from body A.
inline bool has_moved(const PairRecord& pair, const Transform& now, float reach) {
    const Quat& q = now.rotation;
    const Quat& p = pair.tested_at.rotation;
    const Quat change{q.x - p.x, q.y - p.y, q.z - p.z, q.w - p.w};
    // Twice the distance between two unit quaternions is at least the chord of the turn between
    // them.
    const float distance =
        length(now.position - pair.tested_at.position) + 2 * sqrt(dot(change, change)) * reach;
    return distance >= pair.slack;
}

/// Adds the bodies' relative motion, given body B's pose in body A and shape A's frame.
void add_motion(const State& state, const PairLinks& links, const Transform& b_in_a,
                const Transform& frame_a, Approach& approach) {
    const Body& a = state.bodies[links.body_a];
    const Body& b = state.bodies[links.body_b];
    const Quat axes = a.rotation * frame_a.rotation;
    const Vec3 carried =
        a.linear_velocity + cross(a.angular_velocity, narrowed(world_center(b) - world_center(a)));
    approach.center = to_child(frame_a, to_parent(b_in_a, b.center_of_mass));
    approach.step = unrotate(axes, b.linear_velocity - carried) * state.tick_seconds();
    approach.turn = unrotate(axes, b.angular_velocity - a.angular_velocity) * state.tick_seconds();
}

/// The outcome of a full test, with what is needed to store it.
struct Test {
    const Shape* a;
    const Shape* b;
    Manifold manifold;
};

Test test_in_full(const State& state, PairRecord& pair, const PairLinks& links,
                  const Transform& b_in_a) {
    const Shape& a = state.shapes[state.proxies[links.proxy_a].shape];
    const Shape& b = state.shapes[state.proxies[links.proxy_b].shape];
    Approach approach{
        .a = state.convex_of(a),
        .b = state.convex_of(b),
        .b_in_a = relative(frame_of(a), b_in_a * frame_of(b)),
        .depth = min(tuning::meeting_depth_m, tuning::meeting_share_of_reach * b.reach)};
    Test test{&a, &b,
              collide(approach.a, approach.b, approach.b_in_a, tuning::speculative_distance_m,
                      pair.cache)};
    pair.tested_at = b_in_a;
    if (test.manifold.count > 0) {
        add_motion(state, links, b_in_a, frame_of(a), approach);
        pair.tested_at.position +=
            rotate(a.rotation, follow_approach(approach, test.manifold, pair.cache));
    }

    if (test.manifold.count == 0) {
        pair.slack = test.manifold.clearance - tuning::speculative_distance_m;
    } else if (a.radius > 0 || b.radius > 0) {
        // A round shape rolls, so its point does not stay fixed in it.
        pair.slack = 0;
    } else {
        pair.slack = min(tuning::speculative_distance_m, tuning::retest_share_of_reach * b.reach);
    }
    return test;
}

/// Replaces the contact's points. One that comes from the same features keeps its impulse, and the
/// impulse of those that are gone is shared among the rest of the new ones.
void store_points(const Test& test, ContactRecord& contact) {
    const Manifold& manifold = test.manifold;
    PerPoint<float> unclaimed = contact.impulses;
    const PerPoint<std::uint32_t> old_features = contact.features;
    const std::uint32_t old_count = contact.point_count;

    contact.friction = sqrt(test.a->material.friction * test.b->material.friction);
    contact.restitution = max(test.a->material.restitution, test.b->material.restitution);
    contact.normal = rotate(test.a->rotation, manifold.normal);
    contact.point_count = manifold.count;
    contact.x = contact.y = contact.z = contact.planes = contact.impulses = {};
    contact.features = {};

    PerPoint<std::uint32_t> unmatched{};
    std::uint32_t unmatched_count = 0;
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
        const ManifoldPoint& point = manifold.points[i];
        const Vec3 in_a = to_parent(frame_of(*test.a), point.position);
        const Vec3 in_b = to_child(contact.pair.tested_at, in_a);
        contact.x[i] = in_b.x;
        contact.y[i] = in_b.y;
        contact.z[i] = in_b.z;
        contact.planes[i] = dot(contact.normal, in_a) - point.separation;
        contact.features[i] = point.feature;

        std::uint32_t old = 0;
        while (old < old_count && old_features[old] != point.feature) {
            ++old;
        }
        if (old < old_count) {
            contact.impulses[i] = std::exchange(unclaimed[old], 0.0F);
        } else {
            unmatched[unmatched_count++] = i;
        }
    }
    const float left = (unclaimed[0] + unclaimed[1]) + (unclaimed[2] + unclaimed[3]);
    for (std::uint32_t i = 0; i < unmatched_count; ++i) {
        contact.impulses[unmatched[i]] = left / static_cast<float>(unmatched_count);
    }
}

inline Transform pose_of_b(const Simulation& simulation, const PairLinks& links) {
    return relative(contact_pose(simulation.state, simulation.leads, links.body_a),
                    contact_pose(simulation.state, simulation.leads, links.body_b));
}

void update_pair(Simulation& simulation, std::uint32_t index, PairChanges& changes) {
    State& state = simulation.state;
    Pair& pair = state.pairs[index];
    if (!boxes_overlap(state, pair.links)) {
        changes.gone_pairs.push_back(index);
        return;
    }
    const Transform now = pose_of_b(simulation, pair.links);
    if (!has_moved(pair, now, pair.links.reach)) {
        return;
    }
    const Test test = test_in_full(state, pair, pair.links, now);
    if (test.manifold.count > 0) {
        changes.gone_pairs.push_back(index);
        const PairRecord& record = pair;
        store_points(test, changes.new_contacts.emplace_back(Contact{{record}, pair.links}));
    }
}

void update_contact(Simulation& simulation, std::uint32_t index, PairChanges& changes) {
    State& state = simulation.state;
    Contact& contact = state.contacts[index];
    if (!boxes_overlap(state, contact.links)) {
        changes.gone_contacts.push_back(index);
        return;
    }
    const Transform now = pose_of_b(simulation, contact.links);
    if (!has_moved(contact.pair, now, contact.links.reach)) {
        return;
    }
    const Test test = test_in_full(state, contact.pair, contact.links, now);
    if (test.manifold.count > 0) {
        store_points(test, contact);
    } else {
        changes.gone_contacts.push_back(index);
    }
}

}  // namespace

void test_pairs(Simulation& simulation) {
    State& state = simulation.state;
    NarrowPhaseScratch& scratch = simulation.narrow_phase;
    scratch.by_worker.resize(simulation.workers.count());

    const std::uint32_t contacts = count_of(state.contacts);
    simulation.workers.for_ranges(
        contacts + state.pairs.size(), 128, [&](auto begin, auto end, auto worker) {
            for (std::uint32_t index = begin; index < end; ++index) {
                if (index < contacts) {
                    update_contact(simulation, index, scratch.by_worker[worker]);
                } else {
                    update_pair(simulation, index - contacts, scratch.by_worker[worker]);
                }
            }
        });
    drain_into(scratch.changes.gone_pairs, scratch.by_worker, &PairChanges::gone_pairs);
    drain_into(scratch.changes.gone_contacts, scratch.by_worker, &PairChanges::gone_contacts);
    drain_into(scratch.changes.new_contacts, scratch.by_worker, &PairChanges::new_contacts);
}

}  // namespace isostep
