#include "collision/narrow_phase.hpp"

#include "collision/approach.hpp"
#include "collision/contact_points.hpp"
#include "collision/proxies.hpp"
#include "collision/surface_pairs.hpp"
#include "math/lanes/four.hpp"
#include "math/lanes/quads.hpp"
#include "simulation.hpp"
#include "tasks/prefetch.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

/// Twice the distance between two unit quaternions is at least the chord of the turn between them.
template <class F>
F chord_between(const Quaternion<F>& p, const Quaternion<F>& q) {
    const Quaternion<F> change{q.x - p.x, q.y - p.y, q.z - p.z, q.w - p.w};
    return F(2.0F) * sqrt(dot(change, change));
}

/// Whether any point in shape B's ball may have moved by the pair's slack, seen from body A. A log
/// that rolls moves them by its radius times the angle, not by its length.
bool has_moved(const PairRecord& pair, const Transform& now, const Shape& b) {
    const Transform& then = pair.tested_at;
    const Vec3 swing = rotate(now.rotation, b.ball_center) - rotate(then.rotation, b.ball_center);
    const float rounding = b.reach * 0x1p-20F;
    return length(now.position - then.position + swing) +
               chord_between(then.rotation, now.rotation) * b.ball_radius + rounding >=
           pair.slack;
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

/// `now` is where body B is, seen from A.
void retest(State& state, Pair& pair, std::uint32_t index, const Transform& now,
            PairChanges& changes) {
    if (pair.links.on_surface) {
        changes.on_surfaces.push_back({both_proxies(pair.links), none, index});
        return;
    }
    ++changes.full_tests;
    const Manifold manifold = test_in_full(state, pair, pair.links, now);
    if (manifold.count > 0) {
        changes.gone_pairs.push_back(index);
        store(state, manifold,
              changes.new_contacts.emplace_back(Contact{{record_of(pair)}, pair.links}));
    }
}

void retest(State& state, Contact& contact, std::uint32_t index, const Transform& now,
            PairChanges& changes) {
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

/// Finds where body B is, seen from A, for four pairs or contacts. Returns a bit for each in which
/// a point within B's reach may have moved by the slack.
template <class EntityOf>
[[gnu::flatten]] std::uint32_t screen(const Simulation& simulation, const EntityOf& entity_of,
                                      Transform* nows) {
    using F = four::Lanes;
    std::array<const Quat*, F::width> rotations_a{};
    std::array<const Quat*, F::width> rotations_b{};
    // From A to B, and then the reach.
    std::array<Quad<float>, F::width> rows;  // NOLINT(*-member-init): filled below.
#pragma GCC unroll 4
    for (unsigned l = 0; l < F::width; ++l) {
        const PairLinks& links = entity_of(l).links;
        const ContactPose a = contact_pose(simulation.state, simulation.leads, links.body_a);
        const ContactPose b = contact_pose(simulation.state, simulation.leads, links.body_b);
        rotations_a[l] = a.rotation;
        rotations_b[l] = b.rotation;
        rows[l] = quad(narrowed(*b.position - *a.position), links.reach);
    }
    const Quad<F> row = F::gather([&](unsigned l) { return &rows[l]; });
    const Quaternion<F> a = as_rotation(F::gather([&](unsigned l) { return rotations_a[l]; }));
    const Vector3<F> position = unrotate(a, xyz(row));
    const Quaternion<F> q =
        conjugate(a) * as_rotation(F::gather([&](unsigned l) { return rotations_b[l]; }));
    F::scatter([&](unsigned l) { return &nows[l].position; }, quad(position, q.x));
    F::scatter([&](unsigned l) { return &nows[l].rotation; }, {q.x, q.y, q.z, q.w});

    static_assert(offsetof(PairRecord, slack) ==
                  offsetof(PairRecord, tested_at) + 7 * sizeof(float));
    const Quad<F> head = F::gather([&](unsigned l) { return &record_of(entity_of(l)).tested_at; });
    const Quad<F> tail =
        F::gather([&](unsigned l) { return &record_of(entity_of(l)).tested_at.rotation.y; });
    const F distance =
        length(position - xyz(head)) + chord_between({head.w, tail.x, tail.y, tail.z}, q) * row.w;
    return ~bits_of((distance < tail.w).slots) & all_slots;
}

/// Takes pairs or contacts. The screening has hardly a branch, so the processor fetches the bodies
/// and boxes of many at once. The shapes of those that it picks then arrive while others are
/// tested.
template <class Entity>
void update_batch(Simulation& simulation, std::vector<Entity>& entities, std::uint32_t begin,
                  std::uint32_t end, PairChanges& changes, std::vector<std::uint32_t>& gone) {
    State& state = simulation.state;
    std::array<Transform, pairs_per_batch>& nows = changes.poses;
    std::uint64_t stirred = 0;
    four::for_each_block(begin, end, [&](const auto& index_of) {
        const std::uint32_t first = index_of(0) - begin;
        const auto entity_of = [&](unsigned l) -> Entity& { return entities[index_of(l)]; };
        for (unsigned l = 0; l < four::Lanes::width; ++l) {
            const Entity& later = item_ahead(entities, index_of(l));
            prefetch(later.links);
            prefetch(record_of(later).slack);
        }
        stirred |= std::uint64_t{screen(simulation, entity_of, &nows[first])} << first;
    });
    geometry::InlineVector<std::uint32_t, pairs_per_batch> moved;
    geometry::InlineVector<std::uint32_t, pairs_per_batch> parted;
    for (std::uint32_t index = begin; index < end; ++index, stirred >>= 1U) {
        const bool near = boxes_overlap(state, entities[index].links);
        parted.push_back_if(!near, index);
        moved.push_back_if((stirred & (near ? 1U : 0U)) != 0, index);
    }
    for (const std::uint32_t index : parted) {
        gone.push_back(index);
    }

    constexpr std::size_t ahead = 2;
    for (std::size_t i = 0; i < moved.size(); ++i) {
        if (i + ahead < moved.size()) {
            const PairLinks& links = entities[moved[i + ahead]].links;
            prefetch(state.shape_of(links.proxy_a));
            prefetch(state.shape_of(links.proxy_b));
        }
        const std::uint32_t index = moved[i];
        const Transform& now = nows[index - begin];
        Entity& entity = entities[index];
        if (!entity.links.off_center ||
            has_moved(record_of(entity), now, state.shape_of(entity.links.proxy_b))) {
            retest(state, entity, index, now, changes);
        }
    }
}

}  // namespace

float contact_slack(const State& state, const Shape& a, const Shape& b) {
    // A round shape rolls, so its point does not stay fixed in it.
    return a.radius > 0 || b.radius > 0 ? 0
                                        : min(tuning::speculative_distance_m * state.metre(),
                                              tuning::retest_share_of_reach * b.ball_radius);
}

void test_pairs(Simulation& simulation) {
    State& state = simulation.state;
    NarrowPhaseScratch& scratch = simulation.narrow_phase;
    scratch.by_worker.resize(simulation.workers.count());

    const auto batches_for = [](std::size_t count) {
        return static_cast<std::uint32_t>((count + pairs_per_batch - 1) / pairs_per_batch);
    };
    const std::uint32_t contact_batches = batches_for(state.contacts.size());
    const auto update = [&](auto& entities, std::uint32_t batch, PairChanges& changes,
                            std::vector<std::uint32_t>& gone) {
        const std::uint32_t first = batch * pairs_per_batch;
        update_batch(simulation, entities, first,
                     std::min(first + pairs_per_batch, count_of(entities)), changes, gone);
    };
    simulation.workers.for_ranges(
        contact_batches + batches_for(state.pairs.size()), 3,
        [&](auto begin, auto end, auto worker) {
            PairChanges& changes = scratch.by_worker[worker];
            for (std::uint32_t batch = begin; batch < end; ++batch) {
                if (batch < contact_batches) {
                    update(state.contacts, batch, changes, changes.gone_contacts);
                } else {
                    update(state.pairs, batch - contact_batches, changes, changes.gone_pairs);
                }
            }
        });
    test_surface_pairs(simulation);

    for (PairChanges& changes : scratch.by_worker) {
        simulation.profile.counters.full_tests += std::exchange(changes.full_tests, 0U);
    }
}

}  // namespace isostep
