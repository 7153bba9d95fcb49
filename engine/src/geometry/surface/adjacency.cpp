#include "geometry/surface/adjacency.hpp"

#include <algorithm>
#include <numeric>

namespace isostep::geometry {
namespace {

/// Gives `visit` each vertex with its entries, sorted. `list(add)` must call `add(vertex, entry)`
/// for every entry, and is run twice.
template <class Entry, class List, class Visit>
void group_by_vertex(std::size_t vertex_count, const List& list, const Visit& visit) {
    std::vector<std::uint32_t> starts(vertex_count + 1);
    list([&](std::uint32_t vertex, const Entry& /*entry*/) { ++starts[vertex]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Entry> entries(starts.back());
    list([&](std::uint32_t vertex, const Entry& entry) { entries[--starts[vertex]] = entry; });
    for (std::uint32_t vertex = 0; vertex < vertex_count; ++vertex) {
        const std::span<Entry> group =
            std::span(entries).subspan(starts[vertex], starts[vertex + 1] - starts[vertex]);
        std::sort(group.begin(), group.end());
        visit(vertex, group);
    }
}

std::array<std::uint32_t, 3> in_order(const MeshTriangle& triangle) {
    const auto& [a, b, c] = triangle.vertices;
    const std::uint32_t least = std::min({a, b, c});
    const std::uint32_t greatest = std::max({a, b, c});
    return {least, a ^ b ^ c ^ least ^ greatest, greatest};
}

/// By how much two triangles on an edge are out of one plane, given their other corners from the
/// edge's start. It is the chord of the angle: 0 when they lie flat, and 2 when folded shut.
float fold_between(const Vec3d& edge, const Vec3d& left, const Vec3d& right) {
    return static_cast<float>(
        length(normalized(cross(edge, left)) + normalized(cross(edge, right))));
}

}  // namespace

void drop_repeats(std::size_t vertex_count, std::vector<MeshTriangle>& triangles) {
    // The other two vertices, and the triangle's place.
    using Entry = std::array<std::uint32_t, 3>;
    const auto list = [&](const auto& add) {
        for (std::uint32_t place = 0; place < triangles.size(); ++place) {
            const auto [a, b, c] = in_order(triangles[place]);
            add(a, Entry{b, c, place});
        }
    };
    std::vector<bool> repeats(triangles.size());
    group_by_vertex<Entry>(vertex_count, list, [&](std::uint32_t, std::span<const Entry> group) {
        for (std::size_t i = 1; i < group.size(); ++i) {
            repeats[group[i][2]] = group[i][0] == group[i - 1][0] && group[i][1] == group[i - 1][1];
        }
    });
    std::size_t kept = 0;
    for (std::size_t place = 0; place < triangles.size(); ++place) {
        if (!repeats[place]) {
            triangles[kept++] = triangles[place];
        }
    }
    triangles.resize(kept);
}

// Going once round a vertex, the normal turns by the sum of the folds there and comes back. So no
// two of its normals differ by more than half that sum.
void mark_bends(std::span<const Vec3> vertices, std::span<MeshTriangle> triangles) {
    constexpr float open_fold = 2;
    // The edge's other end, and the corner across from it.
    using Entry = std::pair<std::uint32_t, std::uint32_t>;
    const auto list = [&](const auto& add) {
        for (const MeshTriangle& triangle : triangles) {
            const auto [a, b, c] = in_order(triangle);
            add(a, Entry{b, c});
            add(a, Entry{c, b});
            add(b, Entry{c, a});
        }
    };
    std::vector<float> folds(vertices.size());
    const auto add_folds = [&](std::uint32_t start, std::span<const Entry> group) {
        const auto to = [&](std::uint32_t vertex) {
            return widened(vertices[vertex]) - widened(vertices[start]);
        };
        while (!group.empty()) {
            const std::uint32_t end = group[0].first;
            std::size_t count = 1;
            while (count < group.size() && group[count].first == end) {
                ++count;
            }
            const float fold = count == 2
                                   ? fold_between(to(end), to(group[0].second), to(group[1].second))
                                   : open_fold;
            folds[start] += fold;
            folds[end] += fold;
            group = group.subspan(count);
        }
    };
    group_by_vertex<Entry>(vertices.size(), list, add_folds);
    for (MeshTriangle& triangle : triangles) {
        const auto& [a, b, c] = triangle.vertices;
        triangle.bend = bend_of(max(max(folds[a], folds[b]), folds[c]) / 2);
    }
}

}  // namespace isostep::geometry
