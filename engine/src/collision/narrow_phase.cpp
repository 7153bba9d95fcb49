#include "collision/narrow_phase.hpp"

#include "collision/approach.hpp"
#include "collision/contact_points.hpp"
#include "collision/proxies.hpp"
#include "collision/surface_pairs.hpp"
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

/// For two convex shapes. The manifold is in the frame of shape A.
Manifold test_in_full(const State& state, PairRecord& pair, const PairLinks& links,
                      const Transform& b_in_a) {
    const Shape& a = state.shape_of(links.proxy_a);
    const Shape& b = state.shape_of(links.proxy_b);
    const float margin = tuning::speculative_distance_m * state.metre();
    const Convex convex_a = state.convex_of(a);
    const Convex convex_b = state.convex_of(b);
    const Transform pose = relative(frame_of(a), b_in_a * frame_of(b));
    Manifold manifold = collide(convex_a, convex_b, pose, margin, pair.cache, state.metre());
    pair.tested_at = b_in_a;
    if (manifold.count > 0) {
        const auto test_at = [&](const Vec3& shift) {
            return collide(convex_a, convex_b, {pose.position + shift, pose.rotation}, margin,
                           pair.cache, state.metre());
        };
        const Approach approach = approach_of(state, links, b_in_a, frame_of(a));
        pair.tested_at.position += rotate(a.rotation, follow_approach(approach, manifold, test_at));
    }
    pair.slack = manifold.count == 0 ? manifold.clearance - margin : contact_slack(state, a, b);
    return manifold;
}

void store(const State& state, const Manifold& manifold, Contact& contact) {
    store_points(state, manifold,
                 {frame_of(state.shape_of(contact.links.proxy_a)), contact.pair.tested_at},
                 contact);
}

std::uint64_t both_proxies(const PairLinks& links) {
    return (std::uint64_t{links.proxy_b} << 32U) | links.proxy_a;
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
    if (pair.links.on_surface) {
        changes.on_surfaces.push_back({both_proxies(pair.links), none, index});
        return;
    }
    ++changes.full_tests;
    const Manifold manifold = test_in_full(state, pair, pair.links, now);
    if (manifold.count > 0) {
        changes.gone_pairs.push_back(index);
        const PairRecord& record = pair;
        store(state, manifold, changes.new_contacts.emplace_back(Contact{{record}, pair.links}));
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
    if (contact.links.on_surface) {
        changes.on_surfaces.push_back({both_proxies(contact.links), contact.manifold, index});
        return;
    }
    ++changes.full_tests;
    const Manifold manifold = test_in_full(state, contact.pair, contact.links, now);
    if (manifold.count > 0) {
        store(state, manifold, contact);
    } else {
        changes.gone_contacts.push_back(index);
    }
}

}  // namespace

float contact_slack(const State& state, const Shape& a, const Shape& b) {
    // A round shape rolls, so its point does not stay fixed in it.
    return a.radius > 0 || b.radius > 0 ? 0
                                        : min(tuning::speculative_distance_m * state.metre(),
                                              tuning::retest_share_of_reach * b.reach);
}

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
    test_surface_pairs(simulation);

    for (PairChanges& changes : scratch.by_worker) {
        simulation.profile.counters.full_tests += std::exchange(changes.full_tests, 0U);
    }
    drain_into(scratch.changes.gone_pairs, scratch.by_worker, &PairChanges::gone_pairs);
    drain_into(scratch.changes.gone_contacts, scratch.by_worker, &PairChanges::gone_contacts);
    drain_into(scratch.changes.new_contacts, scratch.by_worker, &PairChanges::new_contacts);
}

}  // namespace isostep
