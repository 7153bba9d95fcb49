// A vehicle's wheels with all defaults filled in, and the way that they point.
#pragma once

#include "controllers/surroundings.hpp"
#include "geometry/inline_vector.hpp"

namespace isostep {

struct FittedWheel {
    Vec3d position{};
    double radius = 0;
    float friction = 0;
    bool steers = false;
    bool drives = false;
    bool handbrake = false;
    /// Where it rolls to, in the body's axes.
    Vec3d heading{0, 0, -1};
};

using FittedWheels = geometry::InlineVector<FittedWheel, limits::max_wheels>;

/// `chassis` is the shape under which the default wheels go.
void fit_wheels(const State& state, const VehicleController& controller, const Shape& chassis,
                FittedWheels& wheels);

/// Points the steered wheels so that all roll about one centre, as Ackermann's linkage does. A
/// positive angle turns right.
void steer_wheels(FittedWheels& wheels, double angle_rad);

}  // namespace isostep
