// The entities as they are hashed and as snapshots hold them. proto/isostep/v1/snapshot.proto
// describes each field. What the engine derives from them is in entities.hpp.
//
// The records that change on every tick have no padding, so their memory is their packed form. The
// solver loads some of their members four floats at a time, which fixes the order of those.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "assets/asset.hpp"
#include "collision/collide_surface.hpp"
#include "isostep/scene.hpp"
#include "math/aabb.hpp"
#include "state/joint_records.hpp"

namespace isostep {

/// Contacts of one colour share no dynamic body. Those for which no colour is free overflow.
inline constexpr std::uint32_t overflow_color = 31;
inline constexpr std::uint32_t color_count = 32;

namespace allowed {
inline constexpr Allowed id = {.min = 1};
inline constexpr Allowed id_counter = between(1, 4'294'967'296.0);
inline constexpr Allowed not_negative = {.min = 0};
}  // namespace allowed

struct HeaderRecord {
    Tick tick = 0;
    Settings settings{.hit_speed = 1};
    std::uint64_t next_body_id = 1;
    std::uint64_t next_seat_id = 1;
    std::uint64_t next_joint_id = 1;

    static constexpr auto fields() {
        using R = HeaderRecord;
        return FieldList{field(1, "tick", &R::tick, {.max = 0x1p62}),
                         field(2, "settings", &R::settings),
                         field(3, "next_body_id", &R::next_body_id, allowed::id_counter),
                         field(4, "next_seat_id", &R::next_seat_id, allowed::id_counter),
                         field(5, "next_joint_id", &R::next_joint_id, allowed::id_counter)};
    }
};

struct BodyRecord {
    Position position{};
    BodyId id = 0;
    BodyType type{};
    bool awake = false;
    bool bullet = false;
    bool can_sleep = false;
    Quat rotation{};
    Vec3 linear_velocity{};
    float linear_damping = 0;
    Vec3 angular_velocity{};
    float angular_damping = 0;
    Vec3 force{};
    float gravity_scale = 0;
    Vec3 torque{};
    float sleep_speed = 0;
    Vec3 center_of_mass{};
    float sleep_time = 0;
    Inertia inertia{};
    float mass = 0;
    /// The `given_` bits of the mass properties that do not come from the shapes.
    std::uint8_t given = 0;
    /// A bit for each of `MotionLocks`, in its order.
    std::uint8_t locks = 0;
    bool fast_spin = false;
    bool disabled = false;

    static constexpr std::uint8_t given_mass = 1;
    static constexpr std::uint8_t given_center = 2;
    static constexpr std::uint8_t given_inertia = 4;

    static constexpr auto fields() {
        using R = BodyRecord;
        return FieldList{
            field(1, "id", &R::id, allowed::id),
            field(2, "type", &R::type, allowed::body_type),
            field(3, "awake", &R::awake),
            field(4, "position", &R::position, allowed::position),
            field(5, "rotation", &R::rotation),
            field(6, "linear_velocity", &R::linear_velocity, allowed::velocity),
            field(7, "angular_velocity", &R::angular_velocity, allowed::velocity),
            field(8, "force", &R::force, allowed::load),
            field(9, "torque", &R::torque, allowed::load),
            field(10, "mass", &R::mass, between(0, limits::max_mass_kg)),
            field(11, "center_of_mass", &R::center_of_mass, plus_minus(10 * limits::max_size_m)),
            field(12, "inertia", &R::inertia),
            field(13, "given", &R::given, between(0, 7)),
            field(14, "linear_damping", &R::linear_damping, allowed::damping),
            field(15, "angular_damping", &R::angular_damping, allowed::damping),
            field(16, "gravity_scale", &R::gravity_scale, allowed::gravity_scale),
            field(17, "bullet", &R::bullet),
            field(18, "can_sleep", &R::can_sleep),
            field(19, "sleep_speed", &R::sleep_speed, allowed::speed),
            field(20, "sleep_time", &R::sleep_time, allowed::not_negative),
            field(21, "locks", &R::locks, between(0, 63)),
            field(22, "fast_spin", &R::fast_spin),
            field(23, "disabled", &R::disabled)};
    }
};

struct NameRecord {
    BodyId body_id = 0;
    std::string name{};

    static constexpr auto fields() {
        return FieldList{field(1, "body_id", &NameRecord::body_id, allowed::id),
                         field(2, "name", &NameRecord::name, allowed::name)};
    }
};

/// A `Piece` of a body. Records name it by `number`, and the API by `source` and `child`.
struct ShapeRecord {
    BodyId body_id = 0;
    std::uint32_t number = 0;
    std::uint32_t source = 0;
    std::uint32_t child = 0;
    ShapeKind kind{};
    bool sensor = false;
    bool contact_events = false;
    float radius = 0;
    Vec3 half_extents{};
    Vec3 position{};
    Quat rotation{};
    Material material{};
    Filter filter{};
    float density = 0;
    Vec3 scale{};
    AssetKey asset_id{};

    static constexpr auto fields() {
        using R = ShapeRecord;
        constexpr Allowed number = between(0, limits::max_shapes_per_body - 1);
        return FieldList{field(1, "body_id", &R::body_id, allowed::id),
                         field(2, "number", &R::number, number),
                         field(3, "kind", &R::kind, between(1, 5)),
                         field(4, "radius", &R::radius, allowed::size_or_zero),
                         field(5, "half_extents", &R::half_extents, allowed::size_or_zero),
                         field(6, "asset_id", &R::asset_id),
                         field(7, "position", &R::position, plus_minus(4 * limits::max_size_m)),
                         field(8, "rotation", &R::rotation),
                         field(9, "density", &R::density, allowed::density),
                         field(10, "material", &R::material),
                         field(11, "filter", &R::filter),
                         field(12, "source", &R::source, number),
                         field(13, "child", &R::child, number),
                         field(14, "scale", &R::scale, allowed::scale),
                         field(15, "sensor", &R::sensor),
                         field(16, "contact_events", &R::contact_events)};
    }
};

/// An asset is no entity of the hash: the shapes that use it hash its id.
struct AssetRecord {
    AssetKey id{};
    /// Empty if the snapshot only names the asset.
    std::string content{};

    static constexpr auto fields() {
        return FieldList{
            field(1, "id", &AssetRecord::id),
            field(2, "content", &AssetRecord::content, bytes_up_to(limits::max_asset_bytes))};
    }
};

struct TargetRecord {
    BodyId body_id = 0;
    Position position{};
    Quat rotation{};

    static constexpr auto fields() {
        return FieldList{field(1, "body_id", &TargetRecord::body_id, allowed::id),
                         field(2, "position", &TargetRecord::position, allowed::position),
                         field(3, "rotation", &TargetRecord::rotation)};
    }
};

struct ProxyRecord {
    WorldBox box{};
    BodyId body_id = 0;
    std::uint32_t number = 0;

    static constexpr auto fields() {
        return FieldList{
            field(1, "body_id", &ProxyRecord::body_id, allowed::id),
            field(2, "number", &ProxyRecord::number),
            field(3, "box", &ProxyRecord::box, plus_minus(2 * limits::max_coordinate_m))};
    }
};

struct PairRecord {
    BodyId body_a = 0;
    std::uint32_t shape_a = 0;
    BodyId body_b = 0;
    std::uint32_t shape_b = 0;
    Transform tested_at{};
    float slack = 0;
    std::uint32_t cache = 0;

    static constexpr auto fields() {
        using R = PairRecord;
        return FieldList{field(1, "body_a", &R::body_a, allowed::id),
                         field(2, "shape_a", &R::shape_a),
                         field(3, "body_b", &R::body_b, allowed::id),
                         field(4, "shape_b", &R::shape_b),
                         field(5, "tested_at", &R::tested_at),
                         field(6, "slack", &R::slack),
                         field(7, "cache", &R::cache)};
    }
};

template <class T>
using PerPoint = std::array<T, max_manifold_points>;

/// Two convex shapes have one. On a surface, a shape has one for each manifold, numbered from 0
/// with no gap, and all with the same `pair`.
struct ContactRecord {
    PairRecord pair{};
    std::uint8_t color = 0;
    std::uint8_t point_count = 0;
    std::uint8_t manifold = 0;
    /// The number of the surface's material here.
    std::uint8_t material = 0;
    float restitution = 0;

    Vec3 normal{};
    float friction = 0;
    PerPoint<float> x{};
    PerPoint<float> y{};
    PerPoint<float> z{};
    PerPoint<float> planes{};
    PerPoint<float> impulses{};
    Vec3 friction_impulse{};
    float twist_impulse = 0;
    Vec3 rolling_impulse{};
    /// The coefficient times the radius.
    float rolling_resistance = 0;
    PerPoint<std::uint32_t> features{};

    static constexpr auto fields() {
        using R = ContactRecord;
        return FieldList{
            field(1, "pair", &R::pair),
            field(2, "color", &R::color, between(0, overflow_color)),
            field(3, "point_count", &R::point_count, between(0, max_manifold_points)),
            field(4, "friction", &R::friction, allowed::friction),
            field(5, "restitution", &R::restitution, allowed::restitution),
            field(6, "normal", &R::normal, plus_minus(2)),
            field(7, "x", &R::x),
            field(8, "y", &R::y),
            field(9, "z", &R::z),
            field(10, "planes", &R::planes),
            field(11, "features", &R::features),
            field(12, "impulses", &R::impulses, allowed::not_negative),
            field(13, "friction_impulse", &R::friction_impulse),
            field(14, "twist_impulse", &R::twist_impulse),
            field(15, "manifold", &R::manifold, between(0, max_surface_manifolds - 1)),
            field(16, "material", &R::material),
            field(17, "rolling_resistance", &R::rolling_resistance, allowed::not_negative),
            field(18, "rolling_impulse", &R::rolling_impulse)};
    }
};

/// Shape B is inside the sensor A.
struct OverlapRecord {
    BodyId body_a = 0;
    std::uint32_t shape_a = 0;
    BodyId body_b = 0;
    std::uint32_t shape_b = 0;

    static constexpr auto fields() {
        using R = OverlapRecord;
        return FieldList{
            field(1, "body_a", &R::body_a, allowed::id), field(2, "shape_a", &R::shape_a),
            field(3, "body_b", &R::body_b, allowed::id), field(4, "shape_b", &R::shape_b)};
    }
};

/// Orders shapes by id.
constexpr std::uint64_t shape_key(BodyId body_id, std::uint32_t number) {
    return (std::uint64_t{body_id} << 32U) | number;
}

/// Orders pairs by id, whichever shape is A.
using PairKey = std::pair<std::uint64_t, std::uint64_t>;

using ContactKey = std::pair<PairKey, std::uint32_t>;

template <class Record>
constexpr PairKey pair_key(const Record& record) {
    const std::uint64_t a = shape_key(record.body_a, record.shape_a);
    const std::uint64_t b = shape_key(record.body_b, record.shape_b);
    return a < b ? PairKey{a, b} : PairKey{b, a};
}

constexpr PairKey key_of(const PairRecord& pair) { return pair_key(pair); }
constexpr PairKey key_of(const OverlapRecord& overlap) { return pair_key(overlap); }
constexpr ContactKey key_of(const ContactRecord& c) { return {key_of(c.pair), c.manifold}; }
constexpr std::uint64_t key_of(const ShapeRecord& s) { return shape_key(s.body_id, s.number); }
constexpr std::uint64_t key_of(const ProxyRecord& p) { return shape_key(p.body_id, p.number); }
constexpr std::uint32_t key_of(const BodyRecord& body) { return body.id; }
constexpr std::uint32_t key_of(const TargetRecord& target) { return target.body_id; }
inline std::uint32_t key_of(const NameRecord& name) { return name.body_id; }
inline std::uint32_t key_of(const SeatState& seat) { return seat.id; }
inline const AssetKey& key_of(const AssetRecord& asset) { return asset.id; }

}  // namespace isostep
