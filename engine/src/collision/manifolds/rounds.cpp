// Spheres and capsules against each other.
#include "collision/manifolds/rounds.hpp"

namespace isostep::geometry {
namespace {

/// Segments lie along each other if the sine of their angle, squared, is under this.
constexpr double alongside_sine_squared = 0.01;

/// For cores that meet: square to both, where they allow it.
Vec3d normal_across(const Vec3d& a, const Vec3d& b) {
    const Vec3d across = cross(a, b);
    if (length_squared(across) > 1e-12 * length_squared(a) * length_squared(b)) {
        return normalized(across);
    }
    const Vec3d& line = length_squared(a) > length_squared(b) ? a : b;
    if (length_squared(line) == 0) {
        return {0, 1, 0};
    }
    return normalized(cross(line, abs(line.z) > abs(line.x) ? Vec3d{1, 0, 0} : Vec3d{0, 0, 1}));
}

}  // namespace

void RoundContact::add(const CorePoint& point, CorePart part, const Vec3d& from_a) {
    const auto separation = static_cast<float>(point.height - b_.radius);
    if (separation <= allowance_.margin) {
        manifold_.points[manifold_.count++] = {
            narrowed(b_.core.at(point.fraction) - from_a * b_.radius), separation,
            static_cast<std::uint32_t>(part)};
    }
}

void RoundContact::add_stretch_along(const Segment& line, double radius) {
    const Segment& core = b_.core;
    if (length_squared(cross(line.span, core.span)) >=
        alongside_sine_squared * length_squared(line.span) * length_squared(core.span)) {
        return;
    }
    const double first = core.nearest_to(line.at(0));
    const double second = core.nearest_to(line.at(1));
    if (abs(second - first) * length(core.span) <= allowance_.tolerance) {
        return;
    }
    const auto add_end = [&](double fraction, CorePart part) {
        const Vec3d on_core = core.at(fraction);
        const Vec3d gap = on_core - line.at(line.nearest_to(on_core));
        const double distance = length(gap);
        const Vec3d from_a = distance > allowance_.touching() ? gap * (1 / distance) : normal_;
        // An end that has swung round to the side does not press along this normal.
        if (dot(from_a, normal_) >= facing_cosine) {
            add({fraction, distance - radius}, part, from_a);
        }
    };
    add_end(min(first, second), CorePart::start);
    add_end(max(first, second), CorePart::end);
}

Manifold RoundContact::finish(const CorePoint& deepest) {
    const auto separation = static_cast<float>(deepest.height - b_.radius);
    if (least_separation(manifold_) > separation + allowance_.tolerance) {
        const bool alone_at_an_end = count() == 0 && abs(deepest.fraction - 0.5) > 0.499;
        const CorePart end = deepest.fraction < 0.5 ? CorePart::start : CorePart::end;
        add(deepest, alone_at_an_end ? end : CorePart::middle);
    }
    return count() > 0 ? manifold_ : apart_by(separation);
}

Manifold collide_spheres(float radius_a, const Vec3& centre, float radius,
                         const Allowance& allowance) {
    const float distance = length(centre);
    const Vec3 normal = distance > allowance.touching() ? centre * (1 / distance) : Vec3{0, 1, 0};
    return sphere_contact(normal, distance - radius_a, centre, radius, allowance);
}

Manifold collide_rounds(const Round& a, const Round& b, const Allowance& allowance) {
    const SegmentFractions closest = closest_fractions(a.core, b.core);
    const Vec3d gap = b.core.at(closest.on_b) - a.core.at(closest.on_a);
    const double distance = length(gap);
    const auto separation = static_cast<float>(distance - a.radius - b.radius);
    if (separation > allowance.margin) {
        return apart_by(separation);
    }
    const Vec3d normal = distance > allowance.touching() ? gap * (1 / distance)
                                                         : normal_across(a.core.span, b.core.span);
    RoundContact contact(b, normal, allowance);
    contact.add_stretch_along(a.core, a.radius);
    return contact.finish({closest.on_b, distance - a.radius});
}

}  // namespace isostep::geometry
