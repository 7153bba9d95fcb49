#include "controllers/ground.hpp"

#include "dynamics/loads.hpp"
#include "dynamics/locks.hpp"

namespace isostep {

Vec3d ground_velocity(const State& state, const CastTouch& touch) {
    const Body& body = state.bodies[touch.body];
    const Vec3d belt =
        widened(rotate(body.rotation, ground_material(state, touch).surface_velocity));
    const Vec3d spin = widened(body.angular_velocity);
    const Vec3d swing = cross(spin, touch.point - world_center(body));
    // Along the chord of the point's arc. On the tangent, a rider would spiral outward.
    const Vec3d bend = cross(spin, swing) * (state.tick_seconds() / 2);
    return widened(bounded(widened(body.linear_velocity) + swing + bend + belt -
                               touch.normal * dot(belt, touch.normal),
                           limits::max_velocity));
}

const Material& ground_material(const State& state, const CastTouch& touch) {
    return state.material_of(state.shapes[touch.shape], touch.material);
}

Symmetric3<double> inverse_inertia_of(const Body& body) {
    return widened(held(rotated(body.inverse_inertia, to_matrix(body.rotation)),
                        freedom_of(body.locks >> 3U)));
}

double ground_mobility(const State& state, const CastTouch& touch) {
    const Body& body = state.bodies[touch.body];
    if (!is_dynamic(body)) {
        return 0;
    }
    const Symmetric3<double> inverse = inverse_inertia_of(body);
    const auto turning = [&](const Vec3d& axis) {
        const Vec3d lever = cross(touch.point - world_center(body), axis);
        return dot(lever, inverse * lever);
    };
    return body.inverse_mass + max(max(turning({1, 0, 0}), turning({0, 1, 0})), turning({0, 0, 1}));
}

void push_ground(State& state, const CastTouch& touch, const Vec3d& force) {
    if (is_dynamic(state.bodies[touch.body]) && state.bodies.is_awake(touch.body)) {
        add_force(state.bodies.awake_at(touch.body), bounded(force, limits::max_load), touch.point,
                  {});
    }
}

}  // namespace isostep
