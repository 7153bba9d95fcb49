#include "collision/contact_points.hpp"

#include <utility>

namespace isostep {
namespace {

Combine rule_of(Combine a, Combine b, Combine otherwise) {
    if (a == Combine::unspecified || b == Combine::unspecified) {
        const Combine named = a == Combine::unspecified ? b : a;
        return named == Combine::unspecified ? otherwise : named;
    }
    return a < b ? a : b;
}

float combined(float a, float b, Combine rule) {
    switch (rule) {
        case Combine::average:
            return (a + b) / 2;
        case Combine::minimum:
            return min(a, b);
        case Combine::maximum:
            return max(a, b);
        case Combine::multiply:
            return min(a * b, static_cast<float>(limits::max_friction));
        default:
            return sqrt(a * b);
    }
}

/// Of the shape that rolls: a round one rather than one with faces, and else the thinner.
float rolling_radius(const State& state, const Shape& a, const Shape& b) {
    const float of_b = inner_radius_of(state.convex_of(b));
    if (is_surface(a) || (b.radius > 0 && a.radius == 0)) {
        return of_b;
    }
    const float of_a = inner_radius_of(state.convex_of(a));
    return a.radius > 0 && b.radius == 0 ? of_a : min(of_a, of_b);
}

void mix_materials(const State& state, Contact& contact) {
    const Shape& shape_a = state.shape_of(contact.links.proxy_a);
    const Shape& shape_b = state.shape_of(contact.links.proxy_b);
    const Material& a = state.material_of(shape_a, contact.material);
    const Material& b = shape_b.material;
    if (shape_a.slides || shape_b.slides) {
        contact.friction = contact.restitution = contact.rolling_resistance = 0;
        contact.rolling_impulse = {};
        return;
    }
    contact.friction = friction_between(a, b);
    contact.restitution =
        combined(a.restitution, b.restitution,
                 rule_of(a.restitution_combine, b.restitution_combine, Combine::maximum));
    const float resistance = max(a.rolling_resistance, b.rolling_resistance);
    contact.rolling_resistance =
        resistance > 0 ? resistance * rolling_radius(state, shape_a, shape_b) : 0;
    if (contact.rolling_resistance == 0) {
        contact.rolling_impulse = {};
    }
}

}  // namespace

float friction_between(const Material& a, const Material& b) {
    return combined(a.friction, b.friction,
                    rule_of(a.friction_combine, b.friction_combine, Combine::geometric_mean));
}

void store_points(const State& state, const Manifold& manifold, const ManifoldFrames& frames,
                  Contact& contact) {
    PerPoint<float> unclaimed = contact.impulses;
    const PerPoint<std::uint32_t> old_features = contact.features;
    const std::uint32_t old_count = contact.point_count;

    mix_materials(state, contact);
    contact.normal = rotate(frames.manifold.rotation, manifold.normal);
    contact.point_count = static_cast<std::uint8_t>(manifold.count);
    contact.x = contact.y = contact.z = contact.planes = contact.impulses = {};
    contact.features = {};

    PerPoint<std::uint32_t> unmatched{};
    std::uint32_t unmatched_count = 0;
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
        const ManifoldPoint& point = manifold.points[i];
        const Vec3 in_a = to_parent(frames.manifold, point.position);
        const Vec3 in_b = to_child(frames.body_b, in_a);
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

PlacedContact place_contact(const State& state, const Contact& contact) {
    const Body& a = state.bodies[contact.links.body_a];
    const Body& b = state.bodies[contact.links.body_b];
    const Vec3 to_b = contact.links.on_surface
                          ? from_tested_point(contact.pair, {&a.position, &a.rotation},
                                              {&b.position, &b.rotation})
                          : narrowed(b.position - a.position);
    PlacedContact placed{rotate(a.rotation, contact.normal)};
    for (std::uint32_t i = 0; i < contact.point_count; ++i) {
        const Vec3 arm = rotate(b.rotation, Vec3{contact.x[i], contact.y[i], contact.z[i]});
        placed.points[i] = b.position + widened(arm);
        placed.gaps[i] = dot(placed.normal, to_b + arm) - contact.planes[i];
    }
    return placed;
}

Vec3 conveyed_velocity(const State& state, const Contact& contact) {
    const auto of = [&](Slot body, Slot proxy, std::uint32_t material) {
        return rotate(state.bodies[body].rotation,
                      state.material_of(state.shape_of(proxy), material).surface_velocity);
    };
    const PairLinks& links = contact.links;
    return of(links.body_a, links.proxy_a, contact.material) - of(links.body_b, links.proxy_b, 0);
}

}  // namespace isostep
