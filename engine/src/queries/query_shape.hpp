// The shape that a cast moves or an overlap tries, as convex parts placed in the world.
#pragma once

#include <span>
#include <vector>

#include "assets/cooker.hpp"
#include "geometry/core.hpp"
#include "queries/target.hpp"

namespace isostep::queries {

struct Part {
    Convex convex{};
    Position position{};
    Quaternion<double> rotation{};
    /// An overlap no deeper than this is only a touch.
    double skin = 0;
    /// Around it and its skin, in the world.
    WorldBox box{};

    [[nodiscard]] geometry::PlacedCore seen_from(const Target& target) const {
        return geometry::core_of(convex, target.local_point(position),
                                 target.local_rotation(rotation));
    }
};

/// Around a core, its radius and a margin.
WorldBox box_around(const geometry::PlacedCore& core, double margin);

class QueryShape {
public:
    /// A path in the status starts at the geometry. A sphere, a capsule or a box allocates nothing.
    static Result<QueryShape> create(const Geometry& geometry, const Pose& pose,
                                     const AssetSources& sources, float metre);

    [[nodiscard]] std::span<const Part> parts() const {
        return cooked_parts_.empty() ? std::span(&plain_part_, 1) : std::span(cooked_parts_);
    }
    /// Around all the parts' boxes.
    [[nodiscard]] const WorldBox& box() const { return box_; }

private:
    Part plain_part_;
    std::vector<Part> cooked_parts_;
    /// They hold the parts' hulls.
    std::vector<Piece> pieces_;
    WorldBox box_;
};

}  // namespace isostep::queries
