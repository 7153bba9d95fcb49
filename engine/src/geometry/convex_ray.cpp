#include "geometry/convex_ray.hpp"

#include "geometry/box_polytope.hpp"
#include "geometry/polytope.hpp"

namespace isostep {
namespace {

using geometry::Vec3d;

/// The fraction, of any sign or size, at which a line enters a ball about the origin.
std::optional<double> enter_ball(const Vec3d& origin, const Vec3d& translation, double radius) {
    const double speed_squared = length_squared(translation);
    if (speed_squared == 0) {
        return std::nullopt;
    }
    // Going by the nearest point avoids the cancellation in the usual discriminant.
    const double nearest = -dot(origin, translation) / speed_squared;
    const double half_chord_squared =
        radius * radius - length_squared(origin + translation * nearest);
    if (nearest <= 0 || half_chord_squared < 0) {
        return std::nullopt;
    }
    return nearest - sqrt(half_chord_squared / speed_squared);
}

std::optional<SurfaceHit> cast_at_capsule(double radius, double half_length, const Vec3d& origin,
                                          const Vec3d& translation) {
    const auto from_core = [&](const Vec3d& point) {
        return Vec3d{point.x, point.y - clamp(point.y, -half_length, half_length), point.z};
    };
    if (length_squared(from_core(origin)) < radius * radius) {
        return std::nullopt;
    }
    // The height at which the ray is first within the endless cylinder says which part it can hit.
    const Vec3d flat_origin{origin.x, 0, origin.z};
    std::optional<double> fraction = 0.0;
    if (length_squared(flat_origin) >= radius * radius) {
        fraction = enter_ball(flat_origin, {translation.x, 0, translation.z}, radius);
        if (!fraction) {
            return std::nullopt;
        }
    }
    const double height = origin.y + translation.y * *fraction;
    if (abs(height) >= half_length) {
        const Vec3d end{0, height < 0 ? -half_length : half_length, 0};
        fraction = enter_ball(origin - end, translation, radius);
    }
    if (!fraction || *fraction > 1) {
        return std::nullopt;
    }
    const Vec3d outward = from_core(origin + translation * *fraction);
    const Vec3d normal = normalized(length_squared(outward) > 0 ? outward : -translation);
    return SurfaceHit{max(*fraction, 0.0), narrowed(normal)};
}

/// Cyrus and Beck's clipping of the ray by each face's plane.
std::optional<SurfaceHit> cast_at_polytope(const geometry::PolytopeView& polytope,
                                           const Vec3d& origin, const Vec3d& translation) {
    double enter = -1;
    double leave = 1;
    Vec3 normal{};
    for (std::size_t face = 0; face < polytope.face_count(); ++face) {
        const geometry::Plane plane = polytope.plane(face);
        const double height = dot(widened(plane.normal), origin) - plane.offset;
        const double descent = -dot(widened(plane.normal), translation);
        if (height > max(descent, 0.0)) {
            return std::nullopt;
        }
        if (descent < 0) {
            leave = min(leave, height / descent);
        } else if (descent > 0 && height >= 0 && height / descent > enter) {
            enter = height / descent;
            normal = plane.normal;
        }
    }
    if (enter < 0 || enter > leave) {
        return std::nullopt;
    }
    return SurfaceHit{enter, normal};
}

}  // namespace

std::optional<SurfaceHit> cast_ray(const Convex& shape, const Vec3d& origin,
                                   const Vec3d& translation) {
    if (shape.kind == ShapeKind::hull) {
        return cast_at_polytope(shape.polytope->view(), origin, translation);
    }
    if (shape.kind == ShapeKind::box) {
        return cast_at_polytope(geometry::BoxPolytope(shape.half_extents).view(), origin,
                                translation);
    }
    return cast_at_capsule(shape.radius, core_half_length(shape), origin, translation);
}

}  // namespace isostep
