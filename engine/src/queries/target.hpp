// One shape of the world as a query sees it. Each is tested in its own frame and in doubles, so
// neither its place in the world nor the length of a cast costs precision.
#pragma once

#include "collision/poses.hpp"
#include "queries/path.hpp"
#include "state/state.hpp"

namespace isostep::queries {

/// What a query found on one shape. The members are those of `Hit`.
struct Finding {
    double distance = 0;
    Position point{};
    Vec3d normal{};
    std::uint32_t triangle = 0;
    /// As `Triangle::material`.
    std::uint8_t material = 0;
};

class Target {
public:
    Target(const State& state, const Proxy& proxy)
        : state_(state),
          proxy_(proxy),
          shape_(state.shapes[proxy.shape]),
          pose_(pose_of(pose_of(state.bodies[proxy.body]), shape_)) {}

    [[nodiscard]] bool is_surface() const { return isostep::is_surface(shape_); }
    [[nodiscard]] Convex convex() const { return state_.convex_of(shape_); }
    [[nodiscard]] ScaledSurface surface() const { return state_.surface_of(shape_); }
    /// Around it, in the world.
    [[nodiscard]] const WorldBox& box() const { return proxy_.box; }

    [[nodiscard]] Position local_point(const Position& point) const {
        return to_local(pose_, point);
    }
    [[nodiscard]] Vec3d local_vector(const Vec3d& vector) const {
        return to_local({{}, pose_.rotation}, vector);
    }
    [[nodiscard]] Quaternion<double> local_rotation(const Quaternion<double>& rotation) const {
        return conjugate(widened(pose_.rotation)) * rotation;
    }

    [[nodiscard]] Position world_point(const Position& point) const {
        return to_world(pose_, point);
    }
    [[nodiscard]] Vec3d world_vector(const Vec3d& vector) const {
        return rotate(widened(pose_.rotation), vector);
    }

private:
    const State& state_;
    const Proxy& proxy_;
    const Shape& shape_;
    Pose pose_;
};

}  // namespace isostep::queries
