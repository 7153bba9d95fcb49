#include "controllers/wheels.hpp"

#include "math/trigonometry.hpp"

namespace isostep {
namespace {

/// Of the chassis' length.
constexpr float default_wheelbase_share = 0.7F;

std::array<Wheel, 4> default_wheels(const State& state, const Shape& chassis, double radius) {
    const Aabb bounds = bounds_of(state.convex_of(chassis), chassis.rotation);
    const Vec3 middle = chassis.position + (bounds.lower + bounds.upper) * 0.5F;
    const Vec3 half = (bounds.upper - bounds.lower) * 0.5F;
    // About the height of the middle. On a narrower stance, a tall chassis would tip over.
    const float least = half.y + static_cast<float>(radius);
    const float x = max(half.x, least);
    const float y = static_cast<float>(radius / 2) - half.y;
    const float z = max(half.z * default_wheelbase_share, least);
    return {Wheel{middle + Vec3{-x, y, -z}}, Wheel{middle + Vec3{x, y, -z}},
            Wheel{middle + Vec3{-x, y, z}}, Wheel{middle + Vec3{x, y, z}}};
}

/// The mean position of the wheels that do not steer, or of all if all do.
Vec3d pivot_of(const FittedWheels& wheels) {
    Vec3d all{};
    Vec3d fixed{};
    double fixed_count = 0;
    for (const FittedWheel& wheel : wheels) {
        all += wheel.position;
        fixed += wheel.steers ? Vec3d{} : wheel.position;
        fixed_count += wheel.steers ? 0 : 1;
    }
    return fixed_count > 0 ? fixed * (1 / fixed_count)
                           : all * (1 / static_cast<double>(wheels.size()));
}

}  // namespace

void fit_wheels(const State& state, const VehicleController& controller, const Shape& chassis,
                FittedWheels& wheels) {
    const double radius = given_or(state, controller.wheel_radius, 0.35);
    const std::array<Wheel, 4> corners = default_wheels(state, chassis, radius);
    const std::span<const Wheel> given = controller.wheels.empty()
                                             ? std::span<const Wheel>(corners)
                                             : std::span<const Wheel>(controller.wheels);
    double sum_z = 0;
    for (const Wheel& wheel : given) {
        sum_z += wheel.position.z;
    }
    // A middle axle is not in front, however its position was rounded.
    const double middle = sum_z / static_cast<double>(given.size()) - 1e-4 * state.metre();
    for (const Wheel& wheel : given) {
        const bool in_front = wheel.position.z < middle;
        wheels.push_back({widened(wheel.position), wheel.radius ? *wheel.radius : radius,
                          wheel.friction.value_or(controller.friction),
                          wheel.steers.value_or(in_front), wheel.drives,
                          wheel.handbrake.value_or(!in_front)});
    }
}

void steer_wheels(FittedWheels& wheels, double angle_rad) {
    const Vec3d pivot = pivot_of(wheels);
    double wheelbase = 0;
    for (const FittedWheel& wheel : wheels) {
        wheelbase = max(wheelbase, wheel.steers ? abs(pivot.z - wheel.position.z) : 0);
    }
    if (wheelbase < limits::min_size_m) {
        return;
    }
    const SinCos angle = sin_cos_of_turns(angle_rad / (2 * pi));
    const double curvature = angle.sin / (angle.cos * wheelbase);
    for (FittedWheel& wheel : std::span(wheels.begin(), wheels.size())) {
        const Vec3d offset = wheel.position - pivot;
        const Vec3d heading{-curvature * offset.z, 0, curvature * offset.x - 1};
        if (wheel.steers && length_squared(heading) > 0) {
            wheel.heading = normalized(heading);
        }
    }
}

}  // namespace isostep
