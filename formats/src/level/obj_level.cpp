// An OBJ file as a level: a static body for each of its objects.
#include <fmt/core.h>

#include <utility>

#include "isostep/printable.hpp"
#include "level/mesh_parts.hpp"
#include "level/mesh_shapes.hpp"
#include "level/readers.hpp"
#include "obj_contents.hpp"

namespace isostep::formats {
namespace {

constexpr std::size_t max_bodies = 4096;

struct Groups {
    std::vector<std::string> names;
    std::vector<TriangleList> triangles;
};

/// Stretches of one name make one group. Faces that have none are named `unnamed`.
Groups gather(std::vector<ObjStretch> stretches, std::size_t triangle_count,
              const std::string& unnamed) {
    stretches.insert(stretches.begin(), ObjStretch{});
    Groups groups;
    std::map<std::string, std::size_t> group_of;
    for (std::size_t i = 0; i < stretches.size(); ++i) {
        const std::size_t end = i + 1 < stretches.size() ? stretches[i + 1].start : triangle_count;
        if (end == stretches[i].start) {
            continue;
        }
        const std::string& name = stretches[i].name.empty() ? unnamed : stretches[i].name;
        const auto [group, is_new] = group_of.emplace(name, groups.names.size());
        if (is_new) {
            groups.names.push_back(name);
            groups.triangles.emplace_back();
        }
        for (std::size_t triangle = stretches[i].start; triangle < end; ++triangle) {
            groups.triangles[group->second].push_back(static_cast<std::uint32_t>(triangle));
        }
    }
    return groups;
}

}  // namespace

Status add_obj(LevelBuilder& builder, std::string bytes) {
    FileLimits limits = builder.limits();
    limits.max_mesh_triangles = limits.max_level_triangles;
    limits.max_mesh_vertices = limits.max_level_vertices;
    Result<ObjContents> contents =
        read_obj_contents(builder.file().string(), std::move(bytes), builder.options().materials,
                          limits, [&](double share) { builder.report(0.7 * share); });
    if (!contents.ok()) {
        return contents.status();
    }
    if (contents->line_count > 0) {
        builder.warn(
            fmt::format("points, lines and curves are left out, as they have no area "
                        "({} of them)",
                        contents->line_count));
    }
    Mesh& mesh = contents->mesh;
    const std::size_t count = mesh.indices.size() / 3;
    builder.count_triangles(count);
    move_vertices(mesh, builder.basis());
    const std::string stem = builder.file().stem().string();
    Groups groups =
        gather(contents->objects.empty() ? contents->groups : contents->objects, count, stem);
    if (groups.names.size() > max_bodies) {
        builder.warn(fmt::format("its groups become one body, as there are over {}", max_bodies));
        groups = gather({}, count, stem);
    }
    std::vector<Mesh> parts = parts_of(std::exchange(mesh, {}), groups.triangles);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        builder.report(0.8 + 0.2 * static_cast<double>(i) / static_cast<double>(parts.size()));
        const std::string place = excerpt(groups.names[i]);
        const std::size_t body =
            builder.add_body(groups.names[i], BodyType::static_body, builder.placement(), place);
        for (const AssetId& id : add_surface(builder, std::move(parts[i]), place)) {
            builder.add_shape(body, {.geometry = id, .material = builder.options().material});
        }
    }
    return {};
}

}  // namespace isostep::formats
