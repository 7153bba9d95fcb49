// Rays against triangles, by the watertight test of Woop, Benthin and Wald. Corners are sheared so
// that the ray runs along z. Two triangles then compute the side of their shared edge from the
// same two products, and cannot both find the ray outside.
#include <limits>

#include "geometry/surface/walk.hpp"

namespace isostep {
namespace {

using geometry::Branches;
using geometry::Vec3d;

using Axis = double Vec3d::*;
constexpr std::array<Axis, 3> axes{&Vec3d::x, &Vec3d::y, &Vec3d::z};
constexpr double never = std::numeric_limits<double>::infinity();

class ShearedRay {
public:
    ShearedRay(const Vec3d& origin, const Vec3d& translation)
        : origin_(origin), translation_(translation) {
        const Vec3d size = abs(translation);
        std::size_t longest = size.y > size.x ? 1 : 0;
        longest = size.z > size.*axes[longest] ? 2 : longest;
        order_ = {axes[(longest + 1) % 3], axes[(longest + 2) % 3], axes[longest]};
        const double along = translation.*order_[2];
        shear_ = {translation.*order_[0] / along, translation.*order_[1] / along, along};

        constexpr double rounding = 1e-12;
        constexpr double least = 1e-200;
        const double padding = rounding * (length(origin) + length(translation));
        padding_ = {padding, padding, padding};
        for (const Axis axis : axes) {
            inverse_.*axis = 1 / (size.*axis < least ? least : translation.*axis);
        }
    }

    /// No later than any hit within the box, if that is by `limit`.
    [[nodiscard]] double entry(const WorldBox& box, double limit) const {
        const Vec3d lower = box.lower - origin_ - padding_;
        const Vec3d upper = box.upper - origin_ + padding_;
        double first = 0;
        for (const Axis axis : axes) {
            const double a = lower.*axis * inverse_.*axis;
            const double b = upper.*axis * inverse_.*axis;
            first = max(first, min(a, b));
            limit = min(limit, max(a, b));
        }
        return first <= limit ? first : never;
    }

    [[nodiscard]] double fraction_at(const std::array<Vec3d, 3>& corners) const {
        const Vec3d a = sheared(corners[0]);
        const Vec3d b = sheared(corners[1]);
        const Vec3d c = sheared(corners[2]);
        const double u = b.x * c.y - b.y * c.x;
        const double v = c.x * a.y - c.y * a.x;
        const double w = a.x * b.y - a.y * b.x;
        const double whole = u + v + w;
        if ((min(min(u, v), w) < 0 && max(max(u, v), w) > 0) || whole == 0) {
            return never;
        }
        const double fraction = (u * a.z + v * b.z + w * c.z) / whole / shear_.z;
        return fraction >= 0 ? abs(fraction) : never;
    }

    [[nodiscard]] Vec3 normal_against(const std::array<Vec3d, 3>& corners) const {
        const Vec3d normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
        if (length_squared(normal) == 0) {
            return narrowed(normalized(-translation_));
        }
        return narrowed(normalized(dot(normal, translation_) > 0 ? -normal : normal));
    }

private:
    [[nodiscard]] Vec3d sheared(const Vec3d& point) const {
        const Vec3d offset = point - origin_;
        const double z = offset.*order_[2];
        return {offset.*order_[0] - shear_.x * z, offset.*order_[1] - shear_.y * z, z};
    }

    Vec3d origin_;
    Vec3d translation_;
    std::array<Axis, 3> order_{};
    Vec3d shear_;
    Vec3d inverse_;
    Vec3d padding_;
};

}  // namespace

std::optional<TriangleHit> cast_ray(const ScaledSurface& surface, const Vec3d& origin,
                                    const Vec3d& translation) {
    std::optional<TriangleHit> best;
    if (length_squared(translation) == 0) {
        return best;
    }
    const geometry::Stretch stretch = geometry::stretch_of(surface);
    const ShearedRay ray(origin, translation);
    double limit = 1;
    const auto select = [&](const Branches& branches, geometry::Pending& pending) {
        // The nearest goes on top, so that its hits cut the others short.
        const std::size_t base = pending.size();
        std::array<double, block_size> entries{};
        for (std::size_t slot = 0; slot < block_size; ++slot) {
            const double entry = ray.entry(stretch.of(branches.box(slot)), limit);
            if (branches.links[slot] == geometry::no_link || entry == never) {
                continue;
            }
            std::size_t place = pending.size() - base;
            pending.push_back(branches.links[slot]);
            for (entries[place] = entry; place > 0 && entries[place - 1] < entry; --place) {
                std::swap(entries[place], entries[place - 1]);
                std::swap(pending[base + place], pending[base + place - 1]);
            }
        }
    };
    geometry::walk(*surface.surface, select, [&](const geometry::Facet& facet) {
        const std::array<Vec3d, 3> corners = stretch.of(facet);
        const double fraction = ray.fraction_at(corners);
        if (fraction < limit || (fraction == limit && (!best || facet.index < best->index))) {
            limit = fraction;
            best = TriangleHit{fraction, ray.normal_against(corners), facet.index, facet.material};
        }
    });
    return best;
}

}  // namespace isostep
