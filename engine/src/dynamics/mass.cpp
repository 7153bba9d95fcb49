#include "dynamics/mass.hpp"

#include "math/matrix.hpp"
#include "state/state.hpp"

namespace isostep {
namespace {

using Tensor = Symmetric3<double>;

/// Below the inertia of the lightest and smallest ball.
constexpr double min_inertia_kg_m2 = 1e-16;

Tensor identity(double scale) { return {scale, scale, scale, 0, 0, 0}; }

/// The inertia of a unit mass at `d`, for the parallel-axis theorem.
Tensor of_point(const Vector3<double>& d) {
    return {d.y * d.y + d.z * d.z,
            d.x * d.x + d.z * d.z,
            d.x * d.x + d.y * d.y,
            -d.x * d.y,
            -d.x * d.z,
            -d.y * d.z};
}

struct Distribution {
    double mass = 0;
    Vector3<double> center{};
    /// About the centre.
    Tensor inertia{};
};

Distribution distribution_of(const State& state, const Shape& shape) {
    const Solid solid = solid_of(state.convex_of(shape));
    const Quat& q = shape.rotation;
    const Matrix3<double> axes = to_matrix(normalized(Quaternion<double>{q.x, q.y, q.z, q.w}));
    return {solid.volume * shape.density, axes * solid.centroid + widened(shape.position),
            rotated(solid.inertia, axes) * shape.density};
}

Distribution distribution_of(const State& state, Slot body) {
    if (state.bodies[body].shape_count == 0) {
        // A ball of 1 kg and 1 m across.
        return {1, {}, identity(0.1)};
    }
    Distribution whole;
    state.for_each_shape(body, [&](const Shape& shape) {
        const Distribution part = distribution_of(state, shape);
        const double mass = whole.mass + part.mass;
        const Vector3<double> apart = part.center - whole.center;
        whole = {mass, whole.center + apart * (part.mass / mass),
                 whole.inertia + part.inertia + of_point(apart) * (whole.mass * part.mass / mass)};
    });
    return whole;
}

/// Raises the least moment of a needle to what floats can tell from its greatest.
Tensor conditioned(const Tensor& inertia) {
    const double trace = inertia.xx + inertia.yy + inertia.zz;
    const double floor = max(1e-6 * trace, 10 * min_inertia_kg_m2);
    return 4 * determinant(inertia) > floor * trace * trace ? inertia : inertia + identity(floor);
}

}  // namespace

Status check_inertia(const Inertia& inertia) {
    const Tensor reduced = widened(inertia) + identity(-min_inertia_kg_m2);
    // Sylvester's criterion.
    if (reduced.xx > 0 && adjugate(reduced).zz > 0 && determinant(reduced) > 0) {
        return {};
    }
    return {Code::invalid_argument, "",
            "must be positive definite, with every moment above 1e-16 kg m^2"};
}

void compute_mass(State& state, Slot body) {
    if (is_dynamic(state.bodies[body])) {
        const Distribution shapes = distribution_of(state, body);
        Body& awake = state.bodies.awake_at(body);
        if ((awake.given & Body::given_mass) == 0) {
            awake.mass =
                static_cast<float>(clamp(shapes.mass, limits::min_mass_kg, limits::max_mass_kg));
        }
        if ((awake.given & Body::given_center) == 0) {
            awake.center_of_mass = narrowed(shapes.center);
        }
        if ((awake.given & Body::given_inertia) == 0) {
            awake.inertia = narrowed(conditioned(shapes.inertia * (awake.mass / shapes.mass)));
        }
    }
    derive_from_mass(state, body);
}

void derive_from_mass(State& state, Slot body) {
    if (is_static(state.bodies[body])) {
        return;
    }
    state.bodies.edit(body, [&](Body& edited) {
        edited.reach = 0;
        state.for_each_shape(body, [&](const Shape& shape) {
            const Vec3 center = to_child(frame_of(shape), edited.center_of_mass);
            edited.reach = max(edited.reach, reach_from(state.convex_of(shape), center));
            const bool centered_sphere =
                shape.kind == ShapeKind::sphere && length_squared(center) == 0;
            edited.is_ball = edited.shape_count == 1 && centered_sphere ? 1 : 0;
        });
        if (is_dynamic(edited)) {
            const Tensor inertia = widened(edited.inertia);
            edited.inverse_mass = 1 / edited.mass;
            edited.inverse_inertia = narrowed(adjugate(inertia) * (1 / determinant(inertia)));
        }
    });
}

}  // namespace isostep
