// What meshes and height fields have in common: a tree of boxes with four branches to a node, and
// triangles at its leaves. Both are in stored coordinates, which a `Stretch` takes to the shape's.
#pragma once

#include <array>
#include <cstdint>

#include "geometry/blocks.hpp"
#include "geometry/placement.hpp"
#include "math/aabb.hpp"

namespace isostep::geometry {

/// How much a surface turns around a triangle: a bound on the angle between its normal and that of
/// any triangle that shares a vertex with it, in steps of `bend_step_rad`. It has no sign, so
/// winding does not matter. Only a surface that is flat there has 0.
using Bend = std::uint8_t;
inline constexpr float bend_step_rad = 1.0F / 512;
/// Also that of an edge which does not have exactly two triangles.
inline constexpr Bend sharpest_bend = 254;

inline Bend bend_of(double angle_rad) {
    constexpr double flat_rad = 1e-5;
    const double steps = min(angle_rad / bend_step_rad + 1, double{sharpest_bend});
    return angle_rad < flat_rad ? Bend{0} : static_cast<Bend>(steps);
}

/// A triangle as it is stored.
struct Facet {
    std::array<Vec3, 3> corners{};
    std::uint32_t index = 0;
    std::uint8_t material = 0;
    Bend bend = 0;
};

inline constexpr std::uint32_t no_link = 0;

struct Branches : BoxBlock {
    /// Each is a node, a leaf with `leaf_link` set, or `no_link`.
    std::array<std::uint32_t, block_size> links{};

    void set(std::size_t slot, const Aabb& box, std::uint32_t link) {
        BoxBlock::set(slot, box);
        links[slot] = link;
    }

    [[nodiscard]] ColumnMask used() const {
        return reinterpret_cast<ColumnMask>(column_at(links.data())) != static_cast<int>(no_link);
    }

    /// Adds to a list the links of the slots whose bits are set.
    template <class Links>
    void follow(std::uint32_t slots, Links& into) const {
#pragma GCC unroll 4
        for (std::size_t slot = 0; slot < block_size; ++slot) {
            into.push_back_if(((slots >> slot) & 1U) != 0, links[slot]);
        }
    }
};

inline constexpr std::uint32_t leaf_link = 1U << 31U;
inline constexpr std::size_t max_tree_depth = 32;

/// A factor for each axis, of either sign.
struct Stretch {
    Vec3d factors{1, 1, 1};

    [[nodiscard]] Vec3d of(const Vec3& point) const {
        return {point.x * factors.x, point.y * factors.y, point.z * factors.z};
    }

    [[nodiscard]] std::array<Vec3d, 3> of(const Facet& facet) const {
        return {of(facet.corners[0]), of(facet.corners[1]), of(facet.corners[2])};
    }

    [[nodiscard]] WorldBox of(const Aabb& box) const {
        return {min(of(box.lower), of(box.upper)), max(of(box.lower), of(box.upper))};
    }

    [[nodiscard]] Vec3d undone(const Vec3d& point) const {
        return {point.x / factors.x, point.y / factors.y, point.z / factors.z};
    }

    /// Encloses all that is stretched into `box`.
    [[nodiscard]] Aabb undone(const WorldBox& box) const {
        const Vec3d a = undone(box.lower);
        const Vec3d b = undone(box.upper);
        return enclosing({min(a, b), max(a, b)});
    }
};

}  // namespace isostep::geometry
