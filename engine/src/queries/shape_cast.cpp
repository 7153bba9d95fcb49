#include "geometry/surface/nearest_first.hpp"
#include "queries/kinds.hpp"
#include "queries/linear_cast.hpp"

namespace isostep::queries {
namespace {

/// The first impact of any part of a shape on any part of one target, in the target's frame.
class FirstImpact {
public:
    FirstImpact(const Target& target, const Path& path)
        : target_(target), path_(target.local_vector(path.direction()), path.length()) {}

    /// Nothing that is first touched farther on can come first.
    [[nodiscard]] double limit() const { return clamp(order_, 0.0, path_.length()); }
    [[nodiscard]] const std::optional<Finding>& finding() const { return finding_; }

    void try_part(const Part& part) {
        const LinearCast cast{part.seen_from(target_), path_.direction(), path_.length(),
                              part.skin};
        if (!target_.is_surface()) {
            keep(impact_on(geometry::core_of(target_.convex()), cast, limit()), {});
            return;
        }
        const WorldBox start = box_around(cast.core, part.skin);
        traverse_nearest(
            target_.surface(), [&](const WorldBox& box) { return path_.entry(start, box); },
            limit(),
            [&](const Triangle& triangle) {
                const Vec3d& origin = triangle.corners[0];
                LinearCast moved = cast;
                moved.core.position -= origin;
                keep(impact_on(geometry::core_of(triangle, origin), moved, limit()), triangle);
                return limit();
            });
    }

private:
    /// The impact's point is seen from the triangle's first corner. A convex target has a blank
    /// one.
    void keep(const std::optional<Impact>& impact, const Triangle& triangle) {
        if (impact && impact->order < order_) {
            order_ = impact->order;
            finding_ = {impact->distance, target_.world_point(triangle.corners[0] + impact->point),
                        target_.world_vector(impact->normal), triangle.index, triangle.material};
        }
    }

    const Target& target_;
    Path path_;
    double order_ = never;
    std::optional<Finding> finding_;
};

}  // namespace

void find_shape_hits(const Search& search, const QueryShape& shape, const Vec3& translation) {
    const Path path = path_along(translation);
    search.run(
        path.length(), [&](const WorldBox& box) { return path.entry(shape.box(), box); },
        [&](const Target& target) {
            FirstImpact first(target, path);
            for (const Part& part : shape.parts()) {
                if (path.entry(part.box, target.box()) <= first.limit()) {
                    first.try_part(part);
                }
            }
            return first.finding();
        });
}

}  // namespace isostep::queries
