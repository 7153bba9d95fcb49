// The signed distance between two convex shapes is a convex function of how far one has moved. So
// Newton's method comes at a root from before it and never passes it: this is the conservative
// advancement of Mirtich, and of van den Bergen's ray cast, carried on into the overlap.
#include "queries/linear_cast.hpp"

#include "geometry/gjk.hpp"
#include "queries/penetration.hpp"

namespace isostep::queries {
namespace {

using geometry::PlacedCore;

/// Whether a cast goes into a shape is judged this many skins past its end. Else one that stopped
/// just within a wall would miss it, and a row of such casts would sink in.
constexpr double look_ahead_skins = 1000;
/// The weight in `Impact::order` of the way from the touch to the depth of the skin.
constexpr double tie_weight = 1e-3;

/// How far one shape lies beyond another along a normal. For any normal, that is at most their
/// signed distance.
struct Gap {
    Vec3d normal{};
    double size = 0;
};

/// The widest gap between two cores. `guess` is not zero.
template <class Core>
Gap widest_gap(const Core& fixed, const PlacedCore& moving, const Vec3d& guess) {
    const auto support = [&](const Vec3d& direction) {
        return fixed.support(direction) - moving.support(-direction);
    };
    const geometry::ClosestPoints closest = geometry::closest_points(fixed, moving, guess);
    const Vec3d between = closest.on_b - closest.on_a;
    const Vec3d normal = normalized(length_squared(between) > 0 ? between : guess);
    const Gap apart{normal, -dot(support(normal), normal)};
    if (closest.distance > 0 && apart.size >= closest.distance * (1 - 1e-6)) {
        return apart;
    }
    // They overlap, or are so near that the line between them is mostly rounding.
    const SupportPlane plane = nearest_support_plane(support, guess);
    return apart.size > -plane.offset && closest.distance > 0 ? apart
                                                              : Gap{plane.normal, -plane.offset};
}

template <class Core>
class Approach {
public:
    Approach(const Core& fixed, const LinearCast& cast)
        : fixed_(fixed), cast_(cast), moving_(cast.core) {
        const Vec3d between = moving_.centre() - fixed.centre();
        cores_ = widest_gap(fixed, moving_, length_squared(between) > 0 ? between : Vec3d{0, 1, 0});
    }

    [[nodiscard]] double travelled() const { return travelled_; }
    [[nodiscard]] double radii() const { return fixed_.radius + moving_.radius; }
    [[nodiscard]] double gap() const { return cores_.size - radii(); }
    [[nodiscard]] const Vec3d& normal() const { return cores_.normal; }

    /// Moves on until the gap is `wanted`. Returns false if that is not within `limit`.
    bool advance(double wanted, double limit) {
        // Only a graze takes more than a few steps, and each of those quarters the gap.
        constexpr int max_steps = 64;
        const double tolerance = cast_.skin * touch_share_of_skin;
        for (int steps = 0; steps < max_steps && gap() > wanted + tolerance; ++steps) {
            const double closing = -dot(normal(), cast_.direction);
            const double left = limit - travelled_;
            if (closing <= 0 || gap() - wanted - tolerance > closing * left) {
                return false;
            }
            // The place is kept apart from the distance, so it is as exact after a long way.
            const double step = min((gap() - wanted) / closing, left);
            moving_.position += cast_.direction * step;
            travelled_ += step;
            cores_ = widest_gap(fixed_, moving_, normal());
        }
        return true;
    }

    /// Where the fixed shape is touched, or would be once the other was pushed out of it.
    [[nodiscard]] Vec3d point() const {
        PlacedCore outside = moving_;
        outside.position += normal() * max(-cores_.size, 0.0);
        return geometry::closest_points(fixed_, outside, normal()).on_a + normal() * fixed_.radius;
    }

private:
    const Core& fixed_;
    const LinearCast& cast_;
    PlacedCore moving_;
    double travelled_ = 0;
    Gap cores_;
};

template <class Core>
std::optional<Impact> find_impact(const Core& fixed, const LinearCast& cast, double limit) {
    Approach<Core> touch(fixed, cast);
    if (!touch.advance(0, limit)) {
        return std::nullopt;
    }
    Approach<Core> within = touch;
    if (!within.advance(-cast.skin, cast.length + look_ahead_skins * cast.skin)) {
        return std::nullopt;
    }
    const double distance = touch.travelled();
    const double order = distance + tie_weight * (within.travelled() - distance) +
                         (distance == 0 ? min(touch.gap() + cast.skin, 0.0) : 0);
    // Where edges meet, the first touch may be on a face that is lower than the skin, such as the
    // foot of a ramp. The face that stops the cast is the one that it goes on into.
    return Impact{distance, order, touch.point(),
                  touch.radii() > 0 ? touch.normal() : within.normal()};
}

/// A shape with sharp edges that has barely crossed a triangle's rim is nearest to a way out
/// sideways, where the next triangle probably is. Drawn further in, it shows its way out over the
/// top, and that is the better normal if it too is within the skin.
Vec3d normal_over_rim(const geometry::TriangleCore& triangle, const LinearCast& cast,
                      const Impact& impact) {
    constexpr double inward_skins = 8;
    const auto& [a, b, c] = triangle.corners;
    const Vec3d face = cross(b - a, c - a);
    const Vec3d inward = triangle.centre() - impact.point;
    const double facing = abs(dot(impact.normal, face));
    if (facing >= length(face) * (1 - 1e-9) || length_squared(inward) == 0) {
        return impact.normal;
    }
    const Vec3d shift = normalized(inward) * (inward_skins * cast.skin);
    PlacedCore drawn_in = cast.core;
    drawn_in.position += cast.direction * impact.distance + shift;
    const Gap top = widest_gap(triangle, drawn_in, impact.normal);
    const bool better = abs(dot(top.normal, face)) > facing &&
                        dot(top.normal, cast.direction) < 0 &&
                        top.size - dot(top.normal, shift) >= -cast.skin;
    return better ? top.normal : impact.normal;
}

}  // namespace

std::optional<Impact> impact_on(const geometry::ConvexCore& fixed, const LinearCast& cast,
                                double limit) {
    return find_impact(fixed, cast, limit);
}

std::optional<Impact> impact_on(const geometry::TriangleCore& fixed, const LinearCast& cast,
                                double limit) {
    std::optional<Impact> impact = find_impact(fixed, cast, limit);
    if (impact && cast.core.radius == 0) {
        impact->normal = normal_over_rim(fixed, cast, *impact);
    }
    return impact;
}

}  // namespace isostep::queries
