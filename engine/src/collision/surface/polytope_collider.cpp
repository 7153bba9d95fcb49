#include "collision/surface/polytope_collider.hpp"

#include "collision/manifolds/allowance.hpp"
#include "collision/manifolds/pairs.hpp"
#include "tuning.hpp"

namespace isostep::geometry {
namespace {

/// As sines. The full test prefers faces, so its normal is this far off at a true peak.
constexpr float level_climb = 0.03F;
/// A surface that climbs like this goes on beneath the shape, rather than round a corner.
constexpr float onward_climb = 0.5F;
/// A normal whose cosine with the triangle's is less than this lies along the triangle.
constexpr float sideways_cosine = 0.3F;
constexpr float graze_share_of_radius = 0.25F;

/// Moves a point of an edge that is level across `normal` a little along it, towards `goal`. A
/// floor then no longer hides the foot of a pillar.
Vec3 moved_along_edge(const LocalTriangle& triangle, const Vec3& point, const Vec3& normal,
                      const Vec3& goal, float step) {
    for (std::size_t edge = 0; edge < 3; ++edge) {
        const Vec3 direction = triangle.direction(edge);
        if (abs(dot(direction, normal)) <= level_climb &&
            triangle.side(edge).height_of(point) >= -step / 8) {
            const auto to = [&](const Vec3& place) { return dot(place - point, direction); };
            const float along = clamp(to(goal), to(triangle.corners.get(edge)),
                                      to(triangle.corners.get((edge + 1) % 3)));
            return point + direction * clamp(along, -step, step);
        }
    }
    return point;
}

/// Whether the shape reaches about as far above its deepest point's triangle as below it. Then it
/// is sunk there, and not lying on the far side.
bool stands_in(const PolytopeView& shape, const Footprint& footprint, const Vec3& up) {
    const float depth = -footprint.least_height();
    return depth > 0 && shape.height_of(footprint.lowest() + up * (2 * depth)) < depth / 2;
}

/// The rounding in what is computed from the triangle's corners.
float noise_of(const LocalTriangle& triangle) {
    const auto& [x, y, z] = triangle.corners;
    return noise_share * (greatest(abs(x)) + greatest(abs(y)) + greatest(abs(z)));
}

}  // namespace

PolytopeCollider::PolytopeCollider(const SurfaceTest& test, const PolytopeView& shape,
                                   const Allowance& allowance, Patches& patches)
    : test_(&test),
      shape_(&shape),
      allowance_(allowance),
      patches_(&patches),
      placement_{to_matrix(test.rotation)},
      graze_(
          min(tuning::meeting_depth_m * test.metre, graze_share_of_radius * shape.inner_radius)) {
    const Mat3 rows = transposed(placement_.rotation);
    for (const PlaneBlock& block : shape.planes) {
        const VectorBlock& normals = block.normals;
        planes_.push_back(
            {{normals.dots(rows.x), normals.dots(rows.y), normals.dots(rows.z)}, block.offsets});
    }
}

void PolytopeCollider::collide(const NearTriangle& triangle) const {
    const Plane plane = LocalTriangle::plane_of(triangle, placement_);
    const Vec3 down = -plane.normal;
    const float plane_gap = -shape_->extent_along(down) - plane.offset;
    if (plane_gap > allowance_.margin) {
        patches_->note_gap(plane_gap);
        return;
    }
    // On a ridge, the face that touches need not be the one with the lowest vertex.
    const Peak outside = peak(planes(), LeastHeights(triangle.corners));
    const bool on_ridge = outside.value > plane_gap + allowance_.tolerance &&
                          triangle.trusts(dot(shape_->normal(outside.index), down));
    const std::uint32_t face =
        on_ridge ? outside.index : shape_->face_towards(shape_->support_edge(down), down);

    const LocalTriangle local(triangle, placement_, plane);
    const Footprint footprint(local, {shape_, face}, allowance_.overhang());
    const float gap = max(plane_gap, outside.value);
    const bool deep =
        (footprint.least_height() > allowance_.margin ? gap : footprint.least_height()) < -graze_;
    const Meeting meeting{&triangle, &local, &footprint, plane_gap, deep};
    const bool settled = triangle.sharp
                             ? !deep && footprint.least_height() <= plane_gap + allowance_.tolerance
                             : !deep || stands_in(*shape_, footprint, plane.normal);
    if (!settled) {
        collide_in_full(meeting);
    } else {
        patches_->note_gap(gap);
        add_footprint(meeting, deep, plane_gap);
    }
}

void PolytopeCollider::collide_in_full(const Meeting& meeting) const {
    const LocalTriangle& triangle = *meeting.triangle;
    const float noise = noise_of(triangle);
    const Allowance allowance{allowance_.margin, max(allowance_.tolerance, noise), noise};
    std::uint32_t cache = 0;
    const Manifold manifold = collide_polytopes(TrianglePolytope(triangle).view(), *shape_,
                                                placement_of({}), allowance, cache);
    if (manifold.count == 0) {
        patches_->note_gap(manifold.clearance - noise);
        return;
    }
    patches_->note_gap(0);
    const ManifoldPoint& deepest = deepest_of(manifold);
    const float cosine = dot(manifold.normal, triangle.plane.normal);
    const float height = meeting.footprint->least_height();
    const bool agrees = (meeting.near->trusts(cosine) || cosine > 1 - level_climb * level_climb) &&
                        abs(height - deepest.separation) <= 2 * allowance.tolerance;
    const bool low_step = meeting.plane_gap > -graze_ && abs(cosine) < sideways_cosine;
    if (agrees || low_step) {
        add_footprint(meeting, meeting.deep, meeting.plane_gap);
        return;
    }

    // A clipped point may lie a little short of the triangle's summit. Pulling it takes it there.
    const Vec3 pulled =
        placement_.rotation *
        (deepest.position + manifold.normal * (32 * allowance.tolerance - deepest.separation));
    const Vec3 touch =
        placement_.unrotate(narrowed(nearest_on(meeting.near->corners, widened(pulled))));
    const Vec3 probed =
        moved_along_edge(triangle, touch, manifold.normal, shape_->centre, 2 * graze_);
    const double climb =
        climb_at(*test_, widened(placement_.rotation * probed),
                 widened(placement_.rotation * manifold.normal), allowance.tolerance);
    if (climb <= level_climb) {
        if (cosine < facing_cosine || !is_underfoot(meeting, touch)) {
            for (std::uint32_t index = 0; index < manifold.count; ++index) {
                ManifoldPoint point = manifold.points[index];
                point.feature |= meeting.near->edge_mark();
                add(meeting, manifold.normal, point);
            }
        }
        return;
    }
    add_barred(meeting, manifold, touch, climb);
}

// The best way out is barred, so the shape leaves along the triangle's normal. But it may be far
// beneath the plane and only brush the triangle, as a box that is pushed against a step does.
void PolytopeCollider::add_barred(const Meeting& meeting, const Manifold& manifold,
                                  const Vec3& touch, double climb) const {
    const ManifoldPoint& deepest = deepest_of(manifold);
    const Vec3& up = meeting.triangle->plane.normal;
    const float height = meeting.footprint->least_height();
    const bool goes_on = climb >= (meeting.near->sharp ? onward_climb : meeting.near->lean_rad);
    const bool sunk =
        deepest.separation < 0 &&
        (goes_on || (height >= 4 * deepest.separation && dot(manifold.normal, up) > -onward_climb));
    if (!sunk &&
        (meeting.deep || height < min(4 * deepest.separation, 0.0F) - allowance_.tolerance)) {
        return;
    }
    if (height <= allowance_.margin) {
        add_footprint(meeting, meeting.deep || goes_on,
                      deepest.separation < 0 ? 1.5F * deepest.separation : 0);
    } else if (meeting.deep && !is_underfoot(meeting, touch)) {
        add(meeting, up, deepest);
    }
}

void PolytopeCollider::add_footprint(const Meeting& meeting, bool forced, float floor) const {
    const Footprint& footprint = *meeting.footprint;
    if (footprint.least_height() > allowance_.margin || is_underfoot(meeting, footprint.lowest())) {
        return;
    }
    const Plane& plane = meeting.triangle->plane;
    for (const ClippedFace::Point& point : footprint.points()) {
        const float height = max(plane.height_of(point.position), floor);
        if (height > allowance_.margin) {
            continue;
        }
        if (Footprint::is_shapes_vertex(point.feature)) {
            add(meeting, plane.normal, {point.position, height, point.feature});
            continue;
        }
        const Vec3 normal = footprint.normal_at(point);
        const float cosine = dot(normal, plane.normal);
        if (meeting.near->trusts(cosine)) {
            add(meeting, normal, {point.position, height * cosine, point.feature});
        } else if (forced && height < allowance_.tolerance) {
            add(meeting, plane.normal, {point.position, height, point.feature});
        }
    }
}

/// Whether the triangle, at a point of the shape that is over it, is the riser of a step which the
/// shape is already on top of. So the far side of a crack, or a wall beneath a floor, stops
/// nothing.
bool PolytopeCollider::is_underfoot(const Meeting& meeting, const Vec3& point) const {
    const LocalTriangle& riser = *meeting.triangle;
    if (!meeting.near->sharp || greatest(riser.sides.heights_of(point)) <= -graze_) {
        return false;
    }
    const Vec3 foot = point - riser.plane.normal * riser.plane.height_of(point);
    bool found = false;
    const auto try_top = [&](const Corners& top, const Vec3d& nearest) {
        const Vec3d across = cross(top[1] - top[0], top[2] - top[0]);
        const Vec3d up = normalized(dot(across, centre() - nearest) < 0 ? -across : across);
        const Plane plane{placement_.unrotate(narrowed(up)), static_cast<float>(dot(up, nearest))};

        found = found || (abs(dot(plane.normal, riser.plane.normal)) < sideways_cosine &&
                          shape_->extent_along(-plane.normal) + plane.offset < graze_ &&
                          greatest(riser.corners.dots(plane.normal)) - plane.offset < graze_ &&
                          climb_at(*test_, nearest, up, allowance_.tolerance) < onward_climb);
    };
    for_each_through(*test_, widened(placement_.rotation * foot), graze_, try_top);
    return found;
}

void PolytopeCollider::add(const Meeting& meeting, const Vec3& normal, ManifoldPoint point) const {
    point.position = placement_.rotation * point.position;
    if (!Footprint::is_shapes_vertex(point.feature)) {
        point.feature = meeting.near->own(point.feature);
    }
    patches_->add(placement_.rotation * normal, point, meeting.near->material);
}

}  // namespace isostep::geometry
