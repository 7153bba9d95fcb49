// Questions put to a world between steps. An answer is the same on every peer.
#pragma once

#include <variant>
#include <vector>

#include "isostep/body.hpp"

namespace isostep {

/// It does not hit a solid shape that it starts inside.
struct Ray {
    Position origin{};
    /// From the origin to the ray's end, m.
    Vec3 translation{};

    static constexpr auto fields() {
        return FieldList{field(1, "origin", &Ray::origin, allowed::position),
                         field(2, "translation", &Ray::translation, allowed::position)};
    }
};

/// Moves a shape in a line without turning it. What it starts in, by more than about 1 mm, is hit
/// at fraction 0.
struct ShapeCast {
    /// Any but a mesh or a height field.
    Geometry geometry{};
    Position position{};
    Quat rotation{};
    Vec3 translation{};  ///< m

    static constexpr auto fields() {
        return FieldList{geometry_field(&ShapeCast::geometry),
                         field(1, "position", &ShapeCast::position, allowed::position),
                         field(2, "rotation", &ShapeCast::rotation),
                         field(3, "translation", &ShapeCast::translation, allowed::position)};
    }
};

/// Finds the shapes that a shape overlaps or touches.
struct Overlap {
    /// Any but a mesh or a height field.
    Geometry geometry{};
    Position position{};
    Quat rotation{};

    static constexpr auto fields() {
        return FieldList{geometry_field(&Overlap::geometry),
                         field(1, "position", &Overlap::position, allowed::position),
                         field(2, "rotation", &Overlap::rotation)};
    }
};

/// Finds the nearest point of each shape near a point. Inside a solid shape, that is the point.
struct ClosestPoint {
    Position point{};
    /// m. Absent, there is no bound.
    std::optional<float> max_distance{};

    static constexpr auto fields() {
        return FieldList{field(1, "point", &ClosestPoint::point, allowed::position),
                         field(2, "max_distance", &ClosestPoint::max_distance, {.min = 0})};
    }
};

/// Which shapes a query sees.
struct QueryFilter {
    /// Only those whose category has one of these bits.
    std::uint64_t mask = ~std::uint64_t{0};
    std::vector<BodyId> ignore_bodies{};
    bool ignore_static = false;
    bool ignore_kinematic = false;
    bool ignore_dynamic = false;
    bool include_sensors = false;

    static constexpr auto fields() {
        using R = QueryFilter;
        return FieldList{
            field(1, "mask", &R::mask),
            field(2, "ignore_bodies", &R::ignore_bodies, up_to(limits::max_ignored_bodies)),
            field(3, "ignore_static", &R::ignore_static),
            field(4, "ignore_kinematic", &R::ignore_kinematic),
            field(5, "ignore_dynamic", &R::ignore_dynamic),
            field(6, "include_sensors", &R::include_sensors)};
    }
};

/// Hits are in the order of their distance, and then of their ids.
enum class QueryMode : std::uint8_t {
    first = 1,
    /// Only whether there is a hit. It stops at whichever it finds, so it does not say which.
    any = 2,
    /// One for each shape, or each child of a compound.
    all = 3,
};

struct Query {
    std::variant<std::monostate, Ray, ShapeCast, Overlap, ClosestPoint> kind{};
    QueryMode mode = QueryMode::first;
    QueryFilter filter{};
    /// For `all`: only so many of the first.
    std::uint32_t max_hits = 1024;

    static constexpr auto fields() {
        return FieldList{
            one_of(20, &Query::kind, "ray", "shape_cast", "overlap", "closest_point"),
            field(1, "mode", &Query::mode, between(1, 3)), field(2, "filter", &Query::filter),
            field(3, "max_hits", &Query::max_hits, between(1, limits::max_query_hits))};
    }
};

/// The hit of an overlap has only its ids and its tag.
struct Hit {
    BodyId body_id = 0;
    std::uint32_t shape = 0;
    /// Of a compound.
    std::uint32_t child = 0;
    /// Of a mesh, its index as given. Of a height field, twice its cell's number, or one more.
    std::uint32_t triangle = 0;
    /// Of a cast: the share of the translation before the hit, from 0 to 1.
    float fraction = 0;
    /// How far the cast went, or how far the closest point is, m.
    float distance = 0;
    /// On the shape that was hit.
    Position point{};
    /// Out of that shape, of unit length. It is zero for a closest point within the shape.
    Vec3 normal{};
    /// Of its material there.
    std::uint32_t tag = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "body_id", &Hit::body_id),
                         field(2, "shape", &Hit::shape),
                         field(3, "child", &Hit::child),
                         field(4, "triangle", &Hit::triangle),
                         field(5, "fraction", &Hit::fraction),
                         field(6, "distance", &Hit::distance),
                         field(7, "point", &Hit::point),
                         field(8, "normal", &Hit::normal),
                         field(9, "tag", &Hit::tag)};
    }
};

struct QueryResult {
    bool found = false;
    std::vector<Hit> hits{};
    /// There were more than `max_hits`.
    bool truncated = false;

    static constexpr auto fields() {
        return FieldList{field(1, "found", &QueryResult::found),
                         field(2, "hits", &QueryResult::hits),
                         field(3, "truncated", &QueryResult::truncated)};
    }
};

/// Two shapes that overlap or are within about 2 cm of each other. `body_a` is the lower id. On a
/// mesh or a height field they may touch in several directions, and this is the deepest.
struct ContactState {
    BodyId body_a = 0;
    std::uint32_t shape_a = 0;
    std::uint32_t child_a = 0;
    BodyId body_b = 0;
    std::uint32_t shape_b = 0;
    std::uint32_t child_b = 0;
    /// The deepest point.
    Position point{};
    /// From A to B, of unit length.
    Vec3 normal{};
    /// The gap at that point, negative for an overlap, m.
    float separation = 0;
    /// With which the shapes pressed on each other as the last tick that solved them ended, N.
    float force = 0;
};

/// Shape B is inside the sensor A.
struct SensorOverlap {
    BodyId body_a = 0;
    std::uint32_t shape_a = 0;
    std::uint32_t child_a = 0;
    BodyId body_b = 0;
    std::uint32_t shape_b = 0;
    std::uint32_t child_b = 0;
};

}  // namespace isostep
