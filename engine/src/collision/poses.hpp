// Where shapes are, in the world and seen from each other.
#pragma once

#include "state/records.hpp"

namespace isostep {

inline Quaternion<double> widened(const Quat& q) { return {q.x, q.y, q.z, q.w}; }

/// `point` in the frame of `pose`, exact however far apart they are. A rotation in floats is not
/// quite of unit length, so this is the inverse of `to_world` only after one correction.
inline Position to_local(const Pose& pose, const Position& point) {
    const Quaternion<double> rotation = widened(pose.rotation);
    const Position offset = point - pose.position;
    const Position rough = unrotate(rotation, offset);
    return rough + unrotate(rotation, offset - rotate(rotation, rough));
}

inline Position to_world(const Pose& pose, const Position& point) {
    return pose.position + rotate(widened(pose.rotation), point);
}

inline Pose pose_of(const BodyRecord& body) { return {body.position, body.rotation}; }

/// Of a shape of a body that is at `body`.
inline Pose pose_of(const Pose& body, const ShapeRecord& shape) {
    return {to_world(body, widened(shape.position)), body.rotation * shape.rotation};
}

/// `b` seen from `a`. The subtraction is in doubles, so it is as exact far from the origin.
inline Transform relative(const Pose& a, const Pose& b) {
    return {unrotate(a.rotation, narrowed(b.position - a.position)),
            conjugate(a.rotation) * b.rotation};
}

}  // namespace isostep
