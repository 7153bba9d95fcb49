#include "queries/query_shape.hpp"

namespace isostep::queries {
namespace {

/// More than a resting body sinks, and than a float's rounding leaves after a cast.
constexpr double skin_m = 0.001;
/// A shape that was all skin would pass through a triangle.
constexpr double skin_share_of_inner_radius = 0.05;

Part part_of(const Convex& convex, const Transform& frame, const Pose& pose, float metre) {
    const Quaternion<double> rotation = normalized(widened(pose.rotation));
    Part part{convex, pose.position + rotate(rotation, widened(frame.position)),
              rotation * widened(frame.rotation),
              min(skin_m * metre, skin_share_of_inner_radius * inner_radius_of(convex))};
    part.box = box_around(geometry::core_of(convex, part.position, part.rotation), part.skin);
    return part;
}

/// Of a sphere, a capsule or a box, which need no list of pieces.
std::optional<Convex> plain_convex(const Geometry& geometry) {
    return std::visit(
        []<class Form>(const Form& form) -> std::optional<Convex> {
            if constexpr (std::is_same_v<Form, Sphere> || std::is_same_v<Form, Capsule> ||
                          std::is_same_v<Form, Box>) {
                return convex_of(*Cooker(AssetSources{}).piece_of(form));
            }
            return std::nullopt;
        },
        geometry);
}

Status surface_refused(const char* field) {
    return {Code::invalid_argument, field,
            "a query's shape must be convex or a compound, not a mesh or a height field"};
}

Status cook(const Geometry& geometry, const AssetSources& sources, std::vector<Piece>& pieces) {
    if (std::holds_alternative<Mesh>(geometry)) {
        return surface_refused("mesh");
    }
    if (std::holds_alternative<HeightField>(geometry)) {
        return surface_refused("height_field");
    }
    const Status status = Cooker(sources).add_pieces(geometry, {1, 1, 1}, pieces);
    return status.ok() && pieces[0].kind == ShapeKind::surface ? surface_refused("asset") : status;
}

}  // namespace

WorldBox box_around(const geometry::PlacedCore& core, double margin) {
    const auto corner = [&](double sign) {
        const Vec3d farthest{core.support({sign, 0, 0}).x, core.support({0, sign, 0}).y,
                             core.support({0, 0, sign}).z};
        return farthest + Vec3d{sign, sign, sign} * (core.radius + margin);
    };
    return {corner(-1), corner(1)};
}

Result<QueryShape> QueryShape::create(const Geometry& geometry, const Pose& pose,
                                      const AssetSources& sources, float metre) {
    QueryShape shape;
    if (const std::optional<Convex> convex = plain_convex(geometry)) {
        shape.plain_part_ = part_of(*convex, {}, pose, metre);
    } else if (Status status = cook(geometry, sources, shape.pieces_); !status.ok()) {
        return status;
    }
    shape.cooked_parts_.reserve(shape.pieces_.size());
    for (const Piece& piece : shape.pieces_) {
        shape.cooked_parts_.push_back(part_of(convex_of(piece), piece.frame, pose, metre));
    }
    shape.box_ = shape.parts()[0].box;
    for (const Part& part : shape.parts()) {
        shape.box_ = {min(shape.box_.lower, part.box.lower), max(shape.box_.upper, part.box.upper)};
    }
    return shape;
}

}  // namespace isostep::queries
