#include "geometry/quickhull.hpp"

#include <algorithm>
#include <utility>

namespace isostep::geometry {
namespace {

/// A plane through three points of the grid.
///
/// Its normal needs 52 bits, so a double holds it. A height needs 79, so the normal is split into
/// two halves whose dot products are exact; only their sum rounds, and that keeps the sign.
class ExactPlane {
public:
    ExactPlane(const Vec3d& a, const Vec3d& b, const Vec3d& c) : origin_(a) {
        const Vec3d normal = cross(b - a, c - a);
        high_ = {high_part(normal.x), high_part(normal.y), high_part(normal.z)};
        low_ = normal - high_;
        scale_ = 1 / length(normal);
    }

    [[nodiscard]] double height_of(const Vec3d& point) const {
        const Vec3d offset = point - origin_;
        return (dot(high_, offset) + dot(low_, offset)) * scale_;
    }

private:
    static double high_part(double whole) {
        const auto value = static_cast<std::int64_t>(whole);
        return static_cast<double>(value - value % (std::int64_t{1} << 26U));
    }

    Vec3d origin_;
    Vec3d high_;
    Vec3d low_;
    double scale_ = 0;
};

struct Farthest {
    std::uint32_t point = 0;
    double distance = 0;
};

template <class Measure>
Farthest farthest_by(std::span<const Vec3d> points, const Measure& measure) {
    Farthest best;
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        const double distance = measure(points[point]);
        if (distance > best.distance) {
            best = {point, distance};
        }
    }
    return best;
}

struct Facet {
    Triangle corners{};
    ExactPlane plane;
    /// Points above it. Each point outside the hull is in one such list.
    std::vector<std::uint32_t> outside{};
    Farthest farthest{};
};

class GrowingHull {
public:
    GrowingHull(std::span<const Vec3d> points, const Tetrahedron& seed) : points_(points) {
        const auto [a, b, c, d] = seed.corners;
        for (const Triangle& corners : {Triangle{a, b, c}, {b, a, d}, {c, b, d}, {a, c, d}}) {
            add_facet(corners);
        }
        for (std::uint32_t point = 0; point < points.size(); ++point) {
            assign(point, 0);
        }
    }

    [[nodiscard]] std::size_t vertex_count() const { return facets_.size() / 2 + 2; }

    /// False if no point is left outside.
    bool add_farthest_point() {
        Farthest best;
        for (const Facet& facet : facets_) {
            best = facet.farthest.distance > best.distance ? facet.farthest : best;
        }
        if (best.distance > 0) {
            add_point(best.point);
        }
        return best.distance > 0;
    }

    [[nodiscard]] std::vector<Triangle> triangles() const {
        std::vector<Triangle> result;
        result.reserve(facets_.size());
        for (const Facet& facet : facets_) {
            result.push_back(facet.corners);
        }
        return result;
    }

private:
    void add_facet(const Triangle& corners) {
        facets_.push_back(
            {corners, {points_[corners[0]], points_[corners[1]], points_[corners[2]]}});
    }

    /// To the facet, from `first_facet` on, that the point is highest above, if any.
    void assign(std::uint32_t point, std::size_t first_facet) {
        Facet* owner = nullptr;
        double greatest = 0;
        for (Facet& facet : std::span(facets_).subspan(first_facet)) {
            const double height = facet.plane.height_of(points_[point]);
            if (height > greatest) {
                owner = &facet;
                greatest = height;
            }
        }
        if (owner != nullptr) {
            owner->outside.push_back(point);
            if (greatest > owner->farthest.distance) {
                owner->farthest = {point, greatest};
            }
        }
    }

    /// Replaces the facets that `eye` sees with a cone from it to their horizon.
    void add_point(std::uint32_t eye) {
        std::vector<Facet> hidden;
        std::vector<std::pair<std::uint32_t, std::uint32_t>> seen_edges;
        std::vector<std::uint32_t> orphans;
        for (Facet& facet : facets_) {
            if (facet.plane.height_of(points_[eye]) > 0) {
                const auto [a, b, c] = facet.corners;
                seen_edges.insert(seen_edges.end(), {{a, b}, {b, c}, {c, a}});
                orphans.insert(orphans.end(), facet.outside.begin(), facet.outside.end());
            } else {
                hidden.push_back(std::move(facet));
            }
        }
        facets_ = std::move(hidden);
        const std::size_t first_new = facets_.size();
        std::sort(seen_edges.begin(), seen_edges.end());
        for (const auto& [tail, head] : seen_edges) {
            if (!std::binary_search(seen_edges.begin(), seen_edges.end(), std::pair{head, tail})) {
                add_facet({tail, head, eye});
            }
        }
        for (const std::uint32_t point : orphans) {
            assign(point, first_new);
        }
    }

    std::span<const Vec3d> points_;
    std::vector<Facet> facets_;
};

}  // namespace

Tetrahedron find_tetrahedron(std::span<const Vec3d> points) {
    const auto farthest_from = [&](const Vec3d& from) {
        return farthest_by(points,
                           [&](const Vec3d& point) { return length_squared(point - from); });
    };
    const std::uint32_t a = farthest_from(points[0]).point;
    const Farthest b = farthest_from(points[a]);
    const Vec3d line = points[b.point] - points[a];
    const Farthest c = farthest_by(
        points, [&](const Vec3d& point) { return length_squared(cross(point - points[a], line)); });
    if (c.distance == 0) {
        return {};
    }
    const ExactPlane base(points[a], points[b.point], points[c.point]);
    const Farthest d =
        farthest_by(points, [&](const Vec3d& point) { return abs(base.height_of(point)); });
    Tetrahedron found{{a, b.point, c.point, d.point}, sqrt(c.distance / b.distance), d.distance};
    if (base.height_of(points[d.point]) > 0) {
        std::swap(found.corners[0], found.corners[1]);
    }
    return found;
}

std::vector<Triangle> quickhull(std::span<const Vec3d> points, const Tetrahedron& seed,
                                std::size_t max_vertices) {
    // A new vertex can bury old ones, so their count alone would not bound the work.
    const std::size_t max_steps = 8 * max_vertices;
    GrowingHull hull(points, seed);
    for (std::size_t step = 0; step < max_steps && hull.vertex_count() < max_vertices; ++step) {
        if (!hull.add_farthest_point()) {
            break;
        }
    }
    return hull.triangles();
}

}  // namespace isostep::geometry
