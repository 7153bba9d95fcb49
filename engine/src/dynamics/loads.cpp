#include "dynamics/loads.hpp"

#include "dynamics/locks.hpp"

namespace isostep {
namespace {

Vector3<double> moment(const Body& body, const Vec3& load, const std::optional<Position>& point,
                       const Vec3& couple) {
    const Vector3<double> arm = point ? *point - world_center(body) : Vector3<double>{};
    return cross(arm, widened(load)) + widened(couple);
}

}  // namespace

Vec3 freedom_of(unsigned lock_bits) {
    const float* const freedom = freedoms[lock_bits % 8];
    return {freedom[0], freedom[1], freedom[2]};
}

Vec3 bounded(const Vector3<double>& value, double limit) {
    const Vector3<double> size = abs(value);
    const double largest = max(max(size.x, size.y), size.z);
    // A little within the limit, since rounding to a float may go up.
    const double within = limit * (1 - 0x1p-20);
    return narrowed(largest > within ? value * (within / largest) : value);
}

void add_force(Body& body, const Vec3& force, const std::optional<Position>& point,
               const Vec3& torque) {
    body.force = bounded(widened(body.force) + widened(force), limits::max_load);
    body.torque =
        bounded(widened(body.torque) + moment(body, force, point, torque), limits::max_load);
}

void add_impulse(Body& body, const Vec3& impulse, const std::optional<Position>& point,
                 const Vec3& angular_impulse) {
    const Symmetric3<double> inverse_inertia = widened(held(
        rotated(body.inverse_inertia, to_matrix(body.rotation)), freedom_of(body.locks >> 3U)));
    const Vec3 push = scaled(impulse, freedom_of(body.locks));
    const Vector3<double> spin = inverse_inertia * moment(body, impulse, point, angular_impulse);
    body.linear_velocity = bounded(
        widened(body.linear_velocity) + widened(push) * body.inverse_mass, limits::max_velocity);
    body.angular_velocity = bounded(widened(body.angular_velocity) + spin, limits::max_velocity);
}

}  // namespace isostep
