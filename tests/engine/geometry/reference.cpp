#include "engine/geometry/reference.hpp"

#include <bit>

#include "engine/geometry/samples.hpp"

namespace isostep::reference {
namespace {

Model box_model(const Vec3& half_extents) {
    Model model{.face_normals = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (const Vec3& corner : samples::box_corners(half_extents)) {
        const std::size_t index = model.vertices.size();
        for (std::size_t other = 0; other < index; ++other) {
            if (std::has_single_bit(index ^ other)) {
                model.edges.push_back({other, index});
            }
        }
        model.vertices.push_back(widened(corner));
    }
    return model;
}

Model hull_model(const geometry::PolytopeView& hull) {
    Model model;
    for (std::size_t index = 0; index < hull.vertex_count(); ++index) {
        model.vertices.push_back(widened(hull.vertex(index)));
    }
    for (const geometry::Edge& edge : hull.edges) {
        model.edges.push_back({edge.tail, edge.head});
    }
    for (std::size_t face = 0; face < hull.face_count(); ++face) {
        model.face_normals.push_back(widened(hull.normal(face)));
    }
    return model;
}

Model local_model(const Convex& shape) {
    const double y = shape.half_extents.y;
    switch (shape.kind) {
        case ShapeKind::sphere:
            return {.vertices = {Vec3d{}}, .radius = shape.radius};
        case ShapeKind::capsule:
            return {{{0, -y, 0}, {0, y, 0}}, {{0, 1}}, {}, shape.radius};
        case ShapeKind::box:
            return box_model(shape.half_extents);
        case ShapeKind::hull:
        case ShapeKind::surface:
            break;
    }
    return hull_model(shape.polytope->view());
}

std::pair<double, double> interval_along(const Model& model, const Vec3d& direction) {
    double lower = std::numeric_limits<double>::infinity();
    double upper = -lower;
    for (const Vec3d& vertex : model.vertices) {
        lower = min(lower, dot(vertex, direction));
        upper = max(upper, dot(vertex, direction));
    }
    return {lower - model.radius, upper + model.radius};
}

/// Those that `owner` gives with the features of `other` that are no larger.
template <class Visit>
void for_each_direction(const Model& owner, const Model& other, const Visit& visit) {
    for (const Vec3d& normal : owner.face_normals) {
        visit(normal);
    }
    for (const Vec3d& vertex : other.vertices) {
        for (const Vec3d& own : owner.vertices) {
            visit(vertex - own);
        }
    }
    for (const auto& [tail, head] : owner.edges) {
        const Vec3d along = owner.vertices[head] - owner.vertices[tail];
        for (const Vec3d& vertex : other.vertices) {
            visit(cross(along, cross(along, vertex - owner.vertices[tail])));
        }
        for (const auto& [from, to] : other.edges) {
            visit(cross(along, other.vertices[to] - other.vertices[from]));
        }
    }
}

}  // namespace

Model model_of(const Convex& shape, const Transform& pose) {
    const Quat& q = pose.rotation;
    const auto rotation = normalized(Quaternion<double>{q.x, q.y, q.z, q.w});
    Model model = local_model(shape);
    for (Vec3d& vertex : model.vertices) {
        vertex = rotate(rotation, vertex) + widened(pose.position);
    }
    for (Vec3d& normal : model.face_normals) {
        normal = rotate(rotation, normal);
    }
    return model;
}

double gap_along(const Model& a, const Model& b, const Vec3d& direction) {
    return interval_along(b, direction).first - interval_along(a, direction).second;
}

Gap widest_gap(const Model& a, const Model& b) {
    // Two round cores are never less than nothing apart, though they may give no direction.
    Gap best;
    if (a.radius > 0 && b.radius > 0) {
        best.size = -a.radius - b.radius;
    }
    const auto visit = [&](const Vec3d& line) {
        if (length_squared(line) == 0) {
            return;
        }
        const Vec3d direction = normalized(line);
        const auto [a_lower, a_upper] = interval_along(a, direction);
        const auto [b_lower, b_upper] = interval_along(b, direction);
        for (const Gap& gap :
             {Gap{b_lower - a_upper, direction}, {a_lower - b_upper, -direction}}) {
            best = gap.size > best.size ? gap : best;
        }
    };
    for_each_direction(a, b, visit);
    for_each_direction(b, a, visit);
    return best;
}

double signed_distance(const Model& model, const Vec3& point) {
    return max(widest_gap(model, {.vertices = {widened(point)}}).size,
               model.radius > 0 ? -model.radius : -std::numeric_limits<double>::infinity());
}

}  // namespace isostep::reference
