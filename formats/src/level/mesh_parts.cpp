#include "level/mesh_parts.hpp"

#include <algorithm>
#include <array>
#include <boost/pending/disjoint_sets.hpp>
#include <limits>
#include <map>

namespace isostep::formats {

std::vector<Mesh> parts_of(const Mesh& mesh, std::span<const TriangleList> lists) {
    struct Use {
        std::size_t part = std::numeric_limits<std::size_t>::max();
        std::uint32_t index = 0;
    };
    std::vector<Use> uses(mesh.vertices.size() / 3);
    std::vector<Mesh> parts;
    for (const TriangleList& list : lists) {
        Mesh part{.materials = mesh.materials};
        for (const std::size_t triangle : list) {
            for (const std::size_t vertex : std::span(mesh.indices).subspan(3 * triangle, 3)) {
                if (uses[vertex].part != parts.size()) {
                    uses[vertex] = {parts.size(),
                                    static_cast<std::uint32_t>(part.vertices.size() / 3)};
                    const auto place = std::span(mesh.vertices).subspan(3 * vertex, 3);
                    part.vertices.insert(part.vertices.end(), place.begin(), place.end());
                }
                part.indices.push_back(uses[vertex].index);
            }
            if (!mesh.triangle_materials.empty()) {
                part.triangle_materials.push_back(mesh.triangle_materials[triangle]);
            }
        }
        parts.push_back(std::move(part));
    }
    return parts;
}

std::vector<TriangleList> connected_pieces(const Mesh& mesh) {
    const std::size_t count = mesh.indices.size() / 3;
    boost::disjoint_sets_with_storage<> sets(count);
    std::map<std::array<double, 3>, std::size_t> first_at;
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const glm::dvec3 at = vertex_of(mesh, mesh.indices[corner]);
        sets.union_set(corner / 3,
                       first_at.try_emplace({at.x, at.y, at.z}, corner / 3).first->second);
    }
    std::vector<TriangleList> pieces;
    std::map<std::size_t, std::size_t> piece_of;
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
        const std::size_t piece =
            piece_of.try_emplace(sets.find_set(std::size_t{triangle}), pieces.size()).first->second;
        pieces.resize(std::max(pieces.size(), piece + 1));
        pieces[piece].push_back(triangle);
    }
    return pieces;
}

glm::dvec3 vertex_of(const Mesh& mesh, std::size_t index) {
    return {mesh.vertices[3 * index], mesh.vertices[3 * index + 1], mesh.vertices[3 * index + 2]};
}

void move_vertices(Mesh& mesh, const Matrix& transform) {
    for (std::size_t i = 0; i < mesh.vertices.size() / 3; ++i) {
        const Vec3 moved = narrowed(glm::dvec3(transform * glm::dvec4(vertex_of(mesh, i), 1)));
        std::ranges::copy(std::array{moved.x, moved.y, moved.z}, &mesh.vertices[3 * i]);
    }
}

void append(Mesh& mesh, const Mesh& more) {
    if (!mesh.triangle_materials.empty() || !more.triangle_materials.empty()) {
        std::vector<std::uint32_t>& numbers = mesh.triangle_materials;
        numbers.resize(mesh.indices.size() / 3);
        numbers.insert(numbers.end(), more.triangle_materials.begin(),
                       more.triangle_materials.end());
        numbers.resize((mesh.indices.size() + more.indices.size()) / 3);
        mesh.materials = mesh.materials.empty() ? more.materials : mesh.materials;
    }
    const auto offset = static_cast<std::uint32_t>(mesh.vertices.size() / 3);
    for (const std::uint32_t index : more.indices) {
        mesh.indices.push_back(offset + index);
    }
    mesh.vertices.insert(mesh.vertices.end(), more.vertices.begin(), more.vertices.end());
}

}  // namespace isostep::formats
