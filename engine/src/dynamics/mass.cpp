#include "dynamics/mass.hpp"

#include "math/matrix.hpp"
#include "state/bodies.hpp"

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

bool is_solid(const Shape& shape) { return !shape.sensor && !is_surface(shape); }

Distribution distribution_of(const State& state, const Shape& shape) {
    const Solid solid = solid_of(state.convex_of(shape));
    const Quat& q = shape.rotation;
    const Matrix3<double> axes = to_matrix(normalized(Quaternion<double>{q.x, q.y, q.z, q.w}));
    return {solid.volume * shape.density, axes * solid.centroid + widened(shape.position),
            rotated(solid.inertia, axes) * shape.density};
}

Distribution distribution_of(const State& state, Slot body) {
    Distribution whole;
    state.for_each_shape(body, [&](const Shape& shape) {
        if (!is_solid(shape)) {
            return;
        }
        const Distribution part = distribution_of(state, shape);
        const double mass = whole.mass + part.mass;
        const Vector3<double> apart = part.center - whole.center;
        whole = {mass, whole.center + apart * (part.mass / mass),
                 whole.inertia + part.inertia + of_point(apart) * (whole.mass * part.mass / mass)};
    });
    // Without a solid shape, it is a ball of 1 kg and 1 m across.
    const double metre = state.metre();
    return whole.mass > 0 ? whole : Distribution{1, {}, identity(0.1 * metre * metre)};
}

/// Raises the least moment of a needle to what floats can tell from its greatest.
Tensor conditioned(const Tensor& inertia) {
    const double trace = inertia.xx + inertia.yy + inertia.zz;
    const double floor = max(1e-6 * trace, 10 * min_inertia_kg_m2);
    return 4 * determinant(inertia) > floor * trace * trace ? inertia : inertia + identity(floor);
}

/// What a dynamic body's shapes make of it, scaled to its mass if that was given.
MassProperties from_shapes(const State& state, Slot slot) {
    const Distribution shapes = distribution_of(state, slot);
    const Body& body = state.bodies[slot];
    const float mass =
        (body.given & Body::given_mass) != 0
            ? body.mass
            : static_cast<float>(clamp(shapes.mass, limits::min_mass_kg, limits::max_mass_kg));
    return {mass, narrowed(shapes.center),
            narrowed(conditioned(shapes.inertia * (mass / shapes.mass)))};
}

void derive_from_shapes(const State& state, Slot slot, Body& body) {
    bool is_ball = false;
    state.for_each_shape(slot, [&](const Shape& shape) {
        body.reach = max(body.reach, reach_from(state, shape, body.center_of_mass));
        is_ball = body.shape_count == 1 && shape.kind == ShapeKind::sphere &&
                  length_squared(shape.position - body.center_of_mass) == 0;
        if (is_solid(shape)) {
            const float radius = inner_radius_of(state.convex_of(shape));
            body.thickness = body.thickness == 0 ? radius : min(body.thickness, radius);
        }
    });
    // With no reach, a body that only turns would count as still.
    body.reach = body.shape_count == 0 ? state.metre() / 2 : body.reach;
    body.spins_freely = is_ball || body.fast_spin ? 1 : 0;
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
    const MassProperties found =
        is_dynamic(state.bodies[body]) ? from_shapes(state, body) : MassProperties{};
    state.bodies.edit(body, [&](Body& edited) {
        const auto given = [&](std::uint8_t bit) { return (edited.given & bit) != 0; };
        edited.mass = given(Body::given_mass) ? edited.mass : found.mass;
        edited.center_of_mass =
            given(Body::given_center) ? edited.center_of_mass : found.center_of_mass;
        edited.inertia = given(Body::given_inertia) ? edited.inertia : found.inertia;
    });
    derive_from_mass(state, body);
}

void derive_from_mass(State& state, Slot body) {
    state.bodies.edit(body, [&](Body& edited) {
        edited.inverse_inertia = {};
        edited.inverse_mass = edited.reach = edited.spins_freely = edited.thickness = 0;
        if (!is_static(edited)) {
            derive_from_shapes(state, body, edited);
        }
        if (is_dynamic(edited)) {
            const Tensor inertia = widened(edited.inertia);
            edited.inverse_mass = 1 / edited.mass;
            edited.inverse_inertia = narrowed(adjugate(inertia) * (1 / determinant(inertia)));
        }
    });
}

}  // namespace isostep
