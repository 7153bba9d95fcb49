#include "collision/surface_pairs.hpp"

#include <algorithm>
#include <tuple>

#include "collision/approach.hpp"
#include "collision/contact_points.hpp"
#include "collision/manifolds/manifold.hpp"
#include "collision/poses.hpp"
#include "collision/surface/near_triangle.hpp"
#include "simulation.hpp"
#include "tuning.hpp"

namespace isostep {
namespace {

/// A manifold takes over the impulses of a contact whose normal is at least this like its own.
constexpr float min_heir_cosine = 0.9F;

struct Test {
    SurfaceManifolds found;
    ManifoldFrames frames;
};

/// Of the manifolds whose deepest point has all the bits of `mark`. It has no points if none does.
Manifold nearest_in(const SurfaceManifolds& found, std::uint32_t mark) {
    Manifold nearest;
    for (const Manifold& manifold : std::span(found.manifolds.data(), found.count)) {
        const ManifoldPoint& deepest = geometry::deepest_of(manifold);
        if ((deepest.feature & mark) == mark &&
            deepest.separation < geometry::least_separation(nearest)) {
            nearest = manifold;
        }
    }
    return nearest;
}

/// Moves the test of a shape that closes on a sharp edge to where they meet, so that it does not
/// hop where two surfaces join. Returns by how far.
float meet_edge(const State& state, const PairLinks& links, const SurfaceTest& shapes, Test& test) {
    Manifold edge = nearest_in(test.found, geometry::sharp_feature);
    if (edge.count == 0) {
        return 0;
    }
    const auto test_at = [&](const Vec3& shift) {
        SurfaceTest moved = shapes;
        moved.position += widened(shift);
        test.found = collide_surface(moved);
        // Past the edge, the shape may have met the face behind it.
        const Manifold still = nearest_in(test.found, geometry::sharp_feature);
        return still.count > 0 ? still : nearest_in(test.found, 0);
    };
    ManifoldFrames& frames = test.frames;
    const Approach approach = approach_of(state, links, frames.body_b, frames.manifold);
    const Vec3 shift = rotate(frames.manifold.rotation, follow_approach(approach, edge, test_at));
    frames.manifold.position += shift;
    frames.body_b.position += shift;
    return length(shift);
}

Test test_in_full(const Simulation& simulation, PairRecord& pair, const PairLinks& links) {
    const State& state = simulation.state;
    const Shape& a = state.shape_of(links.proxy_a);
    const Shape& b = state.shape_of(links.proxy_b);
    const ContactPose pose_a = contact_pose(state, simulation.leads, links.body_a);
    const ContactPose pose_b = contact_pose(state, simulation.leads, links.body_b);
    pair.tested_at = relative(pose_a, pose_b);

    // All that floats lose of B's position is in this one.
    const Transform body_b{unrotate(*pose_a.rotation, from_tested_point(pair, pose_a, pose_b)),
                           pair.tested_at.rotation};
    const Transform shape_b = body_b * frame_of(b);
    const Position position =
        to_local({widened(a.position), a.rotation},
                 widened(pair.tested_at.position) + widened(shape_b.position));
    const float margin = tuning::speculative_distance_m * state.metre();
    const SurfaceTest shapes{state.surface_of(a),
                             state.convex_of(b),
                             position,
                             conjugate(a.rotation) * shape_b.rotation,
                             margin,
                             state.metre()};
    Test test{collide_surface(shapes), {{shape_b.position, a.rotation}, body_b}};
    const float shift = meet_edge(state, links, shapes, test);

    const float rounding = length(pair.tested_at.position) * 0x1p-22F;
    pair.slack =
        (test.found.count == 0 ? test.found.clearance - margin : contact_slack(state, a, b)) -
        rounding - shift;
    return test;
}

/// The contacts that two shapes had before a test, from which the new ones take their impulses.
class Inheritance {
public:
    void add(const ContactRecord& contact) { before_.push_back(contact); }

    /// What is most like a manifold with that normal, or a blank. Each is given once.
    ContactRecord take(const Vec3& normal) {
        const auto likeness = [&](std::uint32_t i) { return dot(before_[i].normal, normal); };
        std::uint32_t best = 0;
        for (std::uint32_t i = 1; i < before_.size(); ++i) {
            best = likeness(i) > likeness(best) ? i : best;
        }
        if (before_.empty() || likeness(best) < min_heir_cosine) {
            return {};
        }
        return std::exchange(before_[best], before_.pop_back());
    }

private:
    geometry::InlineVector<ContactRecord, max_surface_manifolds> before_;
};

/// `run` is the one pair of two shapes, or their contacts in order.
void update(Simulation& simulation, std::span<const SurfaceEntry> run, PairChanges& changes) {
    State& state = simulation.state;
    const bool touched = run.front().manifold != none;
    const std::uint32_t first = run.front().index;
    PairRecord& pair = touched ? state.contacts[first].pair : state.pairs[first];
    const PairLinks links = touched ? state.contacts[first].links : state.pairs[first].links;
    const Test test = test_in_full(simulation, pair, links);
    ++changes.full_tests;

    const std::uint32_t had = touched ? count_of(run) : 0;
    Inheritance inheritance;
    for (std::uint32_t i = 0; i < had; ++i) {
        inheritance.add(state.contacts[run[i].index]);
    }
    for (std::uint32_t i = 0; i < test.found.count; ++i) {
        const Manifold& manifold = test.found.manifolds[i];
        Contact contact{inheritance.take(rotate(test.frames.manifold.rotation, manifold.normal)),
                        links};
        contact.pair = pair;
        contact.manifold = static_cast<std::uint8_t>(i);
        contact.material = test.found.materials[i];
        store_points(state, manifold, test.frames, contact);
        if (i < had) {
            contact.color = state.contacts[run[i].index].color;
            state.contacts[run[i].index] = contact;
        } else {
            changes.new_contacts.push_back(contact);
        }
    }
    for (std::uint32_t i = test.found.count; i < had; ++i) {
        changes.gone_contacts.push_back(run[i].index);
    }
    if (!touched && test.found.count > 0) {
        changes.gone_pairs.push_back(first);
    }
}

}  // namespace

void test_surface_pairs(Simulation& simulation) {
    NarrowPhaseScratch& scratch = simulation.narrow_phase;
    std::vector<SurfaceEntry>& entries = scratch.on_surfaces;
    drain_into(entries, scratch.by_worker, &PairChanges::on_surfaces);
    std::sort(entries.begin(), entries.end(), [](const SurfaceEntry& a, const SurfaceEntry& b) {
        return std::tie(a.proxies, a.manifold) < std::tie(b.proxies, b.manifold);
    });

    const auto starts_run = [&](std::size_t i) {
        return i == 0 || i == entries.size() || entries[i].proxies != entries[i - 1].proxies;
    };
    // A few tests take less time than waking a thread does.
    const std::uint32_t grain = entries.size() <= 48 ? 48 : 8;
    simulation.workers.for_ranges(entries.size(), grain, [&](auto begin, auto end, auto worker) {
        for (std::uint32_t first = begin; first < end; ++first) {
            if (starts_run(first)) {
                std::uint32_t size = 1;
                while (!starts_run(first + size)) {
                    ++size;
                }
                update(simulation, {&entries[first], size}, scratch.by_worker[worker]);
            }
        }
    });
    entries.clear();
}

}  // namespace isostep
