#include "geometry/surface/welding.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "geometry/placement.hpp"

namespace isostep::geometry {
namespace {

constexpr std::uint32_t none = ~0U;

/// The vertices that stand for themselves, hashed by their cell of a grid. They are more than the
/// distance apart, so a cell holds few.
class WeldGrid {
public:
    WeldGrid(std::span<const Vec3> vertices, double distance)
        : vertices_(vertices), distance_(distance), next_(vertices.size()) {
        std::size_t size = 1;
        while (size < 2 * vertices.size()) {
            size *= 2;
        }
        heads_.assign(size, none);
    }

    void add(std::uint32_t vertex) {
        std::uint32_t& head = heads_[bucket_of(cell_of(widened(vertices_[vertex])))];
        next_[vertex] = head;
        head = vertex;
    }

    [[nodiscard]] std::uint32_t first_near(const Vec3d& point) const {
        const Vec3d reach{distance_, distance_, distance_};
        const Vec3d low = cell_of(point - reach);
        const Vec3d high = cell_of(point + reach);
        const unsigned crossed =
            (low.x < high.x ? 1U : 0U) | (low.y < high.y ? 2U : 0U) | (low.z < high.z ? 4U : 0U);
        std::uint32_t first = none;
        for (unsigned corner = 0; corner < 8; ++corner) {
            if ((corner & ~crossed) == 0) {
                const Vec3d cell{((corner & 1U) != 0 ? high : low).x,
                                 ((corner & 2U) != 0 ? high : low).y,
                                 ((corner & 4U) != 0 ? high : low).z};
                first = std::min(first, first_in(cell, point));
            }
        }
        return first;
    }

private:
    /// In doubles, since the numbers of tiny cells fit no integer. Adding 0 turns -0 into 0.
    [[nodiscard]] Vec3d cell_of(const Vec3d& point) const {
        if (distance_ == 0) {
            return point + Vec3d{};
        }
        // The odd size and offset keep round coordinates from always lying on the cells' borders.
        const Vec3d place = point * (0.1618 / distance_) + Vec3d{0.5, 0.5, 0.5};
        return {std::floor(place.x), std::floor(place.y), std::floor(place.z)};
    }

    [[nodiscard]] std::size_t bucket_of(const Vec3d& cell) const {
        std::uint64_t hash = 0;
        for (const double coordinate : {cell.x, cell.y, cell.z}) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, &coordinate, sizeof(bits));
            hash = (hash ^ bits ^ (bits >> 32U)) * 0x9e3779b97f4a7c15U;
            hash ^= hash >> 32U;
        }
        return static_cast<std::size_t>(hash & (heads_.size() - 1));
    }

    [[nodiscard]] std::uint32_t first_in(const Vec3d& cell, const Vec3d& point) const {
        std::uint32_t first = none;
        for (std::uint32_t other = heads_[bucket_of(cell)]; other != none; other = next_[other]) {
            if (length_squared(widened(vertices_[other]) - point) <= distance_ * distance_) {
                first = std::min(first, other);
            }
        }
        return first;
    }

    std::span<const Vec3> vertices_;
    double distance_;
    std::vector<std::uint32_t> heads_;
    std::vector<std::uint32_t> next_;
};

}  // namespace

std::vector<std::uint32_t> weld(std::span<const Vec3> vertices, double distance) {
    WeldGrid grid(vertices, distance);
    std::vector<std::uint32_t> welded(vertices.size());
    for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
        welded[vertex] = std::min(vertex, grid.first_near(widened(vertices[vertex])));
        if (welded[vertex] == vertex) {
            grid.add(vertex);
        }
    }
    return welded;
}

}  // namespace isostep::geometry
