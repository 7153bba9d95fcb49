#include "dynamics/explosion.hpp"

#include <algorithm>

#include "collision/proxies.hpp"
#include "dynamics/loads.hpp"
#include "dynamics/sleep.hpp"
#include "geometry/outline.hpp"
#include "queries/kinds.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

using geometry::Vec3d;

struct Push {
    std::uint64_t shape_key = 0;
    Slot body = none;
    Vec3 impulse{};
    Position point{};
};

double range_of(const Explode& blast) { return double{blast.radius} + blast.falloff; }

bool is_exposed(const Simulation& simulation, const Proxy& proxy, const Explode& blast) {
    const Shape& shape = simulation.state.shapes[proxy.shape];
    return is_dynamic(simulation.state.bodies[proxy.body]) && !shape.sensor &&
           (shape.filter.category & blast.mask) != 0 &&
           simulation.disturbed.mark_of(proxy.body) != Disturbed::Mark::doomed;
}

/// The share of the whole impulse that is left at a distance.
double strength_at(double distance, const Explode& blast) {
    if (distance <= blast.radius || blast.falloff == 0) {
        return 1;
    }
    return max(range_of(blast) - distance, 0.0) / blast.falloff;
}

std::optional<Push> push_on(const State& state, const Proxy& proxy, const Explode& blast) {
    const queries::Target target(state, proxy);
    const auto nearest = closest_point_of(target, blast.position, range_of(blast));
    if (!nearest) {
        return std::nullopt;
    }
    // From within a shape there is no way to its nearest point, so the push is through the body's
    // centre of mass.
    const Vec3d away = nearest->distance > 0
                           ? -nearest->normal
                           : world_center(state.bodies[proxy.body]) - blast.position;
    if (length_squared(away) == 0) {
        return std::nullopt;
    }
    const Vec3d direction = normalized(away);
    const Vec3d sight = target.local_vector(direction);
    const double area = target.is_surface() ? outline_area(target.surface(), sight)
                                            : outline_area(target.convex(), sight);
    const double size = blast.impulse_per_area * area * strength_at(nearest->distance, blast);
    if (size == 0) {
        return std::nullopt;
    }
    return Push{key_of(proxy), proxy.body, bounded(direction * size, limits::max_load),
                nearest->point};
}

}  // namespace

void explode(Simulation& simulation, const Explode& blast) {
    State& state = simulation.state;
    // Listed first, since waking changes the trees, and sorted, since sums of floats have an order.
    std::vector<Push> pushes;
    const auto note = [&](Slot slot) {
        const Proxy& proxy = state.proxies[slot];
        if (is_exposed(simulation, proxy, blast)) {
            if (const std::optional<Push> push = push_on(state, proxy, blast)) {
                pushes.push_back(*push);
            }
        }
    };
    const Vec3d range = Vec3d{1, 1, 1} * range_of(blast);
    const WorldBox box{blast.position - range, blast.position + range};
    tidy_awake_tree(simulation);
    for_each_overlap(state, state.awake_tree, box, note);
    if (state.sleeping_body_count > 0) {
        for_each_overlap(state, state.resting_tree, box, note);
    }
    std::sort(pushes.begin(), pushes.end(),
              [](const Push& a, const Push& b) { return a.shape_key < b.shape_key; });

    for (const Push& push : pushes) {
        wake(simulation, push.body);
        add_impulse(state.bodies.awake_at(push.body), push.impulse, push.point, {});
    }
}

}  // namespace isostep
