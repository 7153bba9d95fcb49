#include "engine/queries/zoo.hpp"

#include "isostep/wire.hpp"

namespace isostep::test {
namespace {

using samples::Random;

constexpr std::uint32_t marked_tag = 77;

std::pair<ConvexGeometry, samples::Shape> random_convex(Random& random, Form form, float size) {
    const Vec3 half =
        Vec3{random.between(0.3F, 1), random.between(0.3F, 1), random.between(0.3F, 1)} * size;
    const std::uint32_t sides = 3 + random.below(3);
    const auto frustum = [&](float top_radius) {
        return samples::hull(samples::frustum(static_cast<int>(sides), half.x, top_radius, half.y));
    };
    switch (form) {
        case Form::sphere:
            return {Sphere{half.x}, samples::sphere(half.x)};
        case Form::capsule:
            return {Capsule{half.x / 2, half.y}, samples::capsule(half.x / 2, half.y)};
        case Form::box:
            return {Box{half}, samples::box(half)};
        case Form::cylinder:
            return {Cylinder{half.x, half.y, sides}, frustum(half.x)};
        case Form::cone:
            return {Cone{half.x, half.y, sides}, frustum(0)};
        default:
            break;
    }
    const Hull hull{{{half.x, 0, 0},
                     {0, half.y, 0},
                     {0, 0, half.z},
                     half * -0.5F,
                     random.direction() * size,
                     random.direction() * size}};
    return {hull, samples::hull(hull.points)};
}

Specimen random_compound(Random& random, float size) {
    Compound compound;
    std::vector<Facet> facets;
    for (std::uint32_t child = 0; child < 3; ++child) {
        const auto [geometry, shape] = random_convex(random, Form(random.below(4)), size / 2);
        const Transform frame{random.within(size / 2), random.rotation()};
        compound.children.push_back(
            {geometry, frame.position, frame.rotation, {}, Material{.tag = child}});
        facets.push_back(
            {.model = reference::model_of(shape, frame), .child = child, .tag = child});
    }
    return {compound, facets};
}

Model triangle_model(const std::array<Vec3, 3>& corners, const Vec3& scale) {
    Model model{.edges = {{0, 1}, {1, 2}, {2, 0}}};
    for (const Vec3& corner : corners) {
        model.vertices.push_back({corner.x * scale.x, corner.y * scale.y, corner.z * scale.z});
    }
    const std::vector<Vec3d>& v = model.vertices;
    model.face_normals = {cross(v[1] - v[0], v[2] - v[0])};
    return model;
}

/// A crumpled strip.
Specimen random_mesh(Random& random, float size, const Vec3& scale) {
    Mesh mesh{.materials = {{.material = {.tag = marked_tag}}}};
    std::vector<Facet> facets;
    std::vector<Vec3> points;
    for (std::uint32_t index = 0; index < 14; ++index) {
        const Vec3 along{static_cast<float>(index) / 7 - 1, 0, index % 2 == 0 ? -0.5F : 0.5F};
        const Vec3 point = points.emplace_back((along + random.within(0.3F)) * size);
        mesh.vertices.insert(mesh.vertices.end(), {point.x, point.y, point.z});
    }
    for (std::uint32_t index = 0; index + 2 < points.size(); ++index) {
        mesh.indices.insert(mesh.indices.end(), {index, index + 1, index + 2});
        mesh.triangle_materials.push_back(index % 2);
        facets.push_back(
            {triangle_model({points[index], points[index + 1], points[index + 2]}, scale), 0, index,
             index, index % 2 * marked_tag});
    }
    return {mesh, facets};
}

Specimen random_height_field(Random& random, float size, const Vec3& scale) {
    HeightField field{.columns = 5,
                      .rows = 4,
                      .spacing = size / 2,
                      .holes = {5},
                      .materials = {{.material = {.tag = marked_tag}}}};
    while (field.heights.size() < 20) {
        field.heights.push_back(random.between(-0.3F, 0.3F) * size);
    }
    std::vector<Facet> facets;
    for (std::uint32_t cell = 0; cell < 12; ++cell) {
        field.cell_materials.push_back(cell % 2);
        const auto sample = [&](std::uint32_t right, std::uint32_t down) {
            const std::uint32_t column = cell % 4 + right;
            const std::uint32_t row = cell / 4 + down;
            return Vec3{static_cast<float>(column) * field.spacing, field.heights[row * 5 + column],
                        static_cast<float>(row) * field.spacing};
        };
        for (const Vec3& side : {sample(0, 1), sample(1, 0)}) {
            if (cell != field.holes[0]) {
                facets.push_back({triangle_model({sample(0, 0), side, sample(1, 1)}, scale), 0,
                                  2 * cell, 2 * cell + 1, cell % 2 * marked_tag});
            }
        }
    }
    return {field, facets};
}

void add_shape(Random& random, Form form, BodyDef& body, std::vector<Exhibit>& exhibits) {
    const bool is_surface = form >= Form::mesh;
    const Vec3 scale = is_surface ? Vec3{random.between(0.5F, 2), random.between(0.5F, 2),
                                         -random.between(0.5F, 2)}
                                  : Vec3{1, 1, 1};
    Specimen specimen = random_specimen(random, form, 1, scale);
    const auto number = static_cast<std::uint32_t>(body.shapes.size());
    const ShapeDef& shape = body.shapes.emplace_back(
        ShapeDef{specimen.geometry, random.within(1), random.rotation(), scale});
    specimen.place(widened(shape.position), shape.rotation);
    specimen.place(body.position, body.rotation);
    if (is_surface) {
        exhibits.push_back({body.id, number, 0, true, specimen.facets});
        return;
    }
    for (const Facet& facet : specimen.facets) {
        exhibits.push_back({body.id, number, facet.child, false, {facet}});
    }
}

}  // namespace

void Specimen::place(const Vec3d& position, const Quat& rotation) {
    for (Facet& facet : facets) {
        for (Vec3d& vertex : facet.model.vertices) {
            vertex = rotate(rotation, Vector(vertex)).as<double>() + position;
        }
        for (Vec3d& normal : facet.model.face_normals) {
            normal = rotate(rotation, Vector(normal)).as<double>();
        }
    }
}

Specimen random_specimen(Random& random, Form form, float size, const Vec3& scale) {
    switch (form) {
        case Form::compound:
            return random_compound(random, size);
        case Form::mesh:
            return random_mesh(random, size, scale);
        case Form::height_field:
            return random_height_field(random, size, scale);
        default:
            break;
    }
    const auto [geometry, shape] = random_convex(random, form, size);
    return {std::visit([](const auto& chosen) { return Geometry(chosen); }, geometry),
            {{reference::model_of(shape)}}};
}

Zoo::Zoo(Random& random, const Position& centre_of_heap) : centre(centre_of_heap) {
    std::vector<BodyDef> bodies;
    for (std::uint32_t form = 0; form < form_count; ++form) {
        BodyDef body{.id = form + 1,
                     .type = BodyType(1 + random.below(Form(form) >= Form::mesh ? 2 : 3)),
                     .position = widened(random.within(2)),
                     .rotation = random.rotation()};
        add_shape(random, Form(form), body, exhibits);
        add_shape(random, Form(form), body, exhibits);
        body.position += centre;
        body.can_sleep = form % 2 == 0;
        for (ShapeDef& shape : body.shapes) {
            shape.filter.mask = 0;
        }
        bodies.push_back(body);
    }
    world = make_world(space, bodies);
    step(world, 35);
}

Query Zoo::random_query(Random& random) const {
    const Position position = centre + widened(random.within(3));
    const Geometry geometry =
        random_specimen(random, Form(random.below(query_form_count)), 1).geometry;
    const Vec3 translation = random.within(6);
    const std::array<decltype(Query::kind), 4> kinds{
        Ray{position, translation}, ShapeCast{geometry, position, random.rotation(), translation},
        Overlap{geometry, position, random.rotation()}, ClosestPoint{position}};
    return {kinds[random.below(4)], QueryMode(1 + random.below(3)), {}, 1 + random.below(6)};
}

std::string bits_of(const Result<QueryResult>& result) {
    return result.ok() ? wire::encode(*result) : result.status().to_string();
}

}  // namespace isostep::test
