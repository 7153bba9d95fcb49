// A rigid transform in the form that is fastest for moving many points.
#pragma once

#include "math/matrix.hpp"

namespace isostep::geometry {

using Vec3d = Vector3<double>;

/// A child frame seen from its parent.
struct Placement {
    Mat3 rotation{};
    Vec3 position{};

    [[nodiscard]] Vec3 to_parent(const Vec3& point) const { return rotation * point + position; }

    [[nodiscard]] Vec3 unrotate(const Vec3& direction) const {
        return {dot(rotation.x, direction), dot(rotation.y, direction), dot(rotation.z, direction)};
    }

    [[nodiscard]] Placement inverse() const { return {transposed(rotation), -unrotate(position)}; }
};

inline Placement placement_of(const Transform& frame) {
    return {to_matrix(frame.rotation), frame.position};
}

}  // namespace isostep::geometry
