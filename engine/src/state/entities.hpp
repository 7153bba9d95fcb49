// The entities as they lie in a world: each is its record, followed by what is derived from the
// records. Nothing derived is hashed or put in a snapshot, and no slot may reach a result.
#pragma once

#include "state/joint_entities.hpp"
#include "state/records.hpp"
#include "state/store.hpp"

namespace isostep {

struct Body : BodyRecord {
    // These ten floats are loaded four at a time.
    Inertia inverse_inertia{};
    float inverse_mass = 0;
    /// From the centre of mass to the farthest point, m.
    float reach = 0;
    /// 1 if it has `fast_spin` or its only shape is a sphere about its centre of mass, and else 0.
    float spins_freely = 0;
    /// The least inner radius of its convex shapes, or 0 if it has none.
    float thickness = 0;

    /// A bit for each colour that one of its contacts has. Only dynamic bodies keep these.
    std::uint32_t colors = 0;
    std::uint32_t name = none;
    /// The shapes are chained in the order of their numbers.
    Slot first_shape = none;
    /// How many there are, and how many `ShapeDef`s they come from.
    std::uint16_t shape_count = 0;
    std::uint16_t source_count = 0;
    /// While it sleeps: the ring of its island's bodies, and a chain of the island's contacts.
    Slot next_in_island = none;
    Slot first_contact = none;
};

struct Shape : ShapeRecord {
    /// From the body's origin to the shape's farthest point, m.
    float reach = 0;
    /// A ball around it, in the body's frame. That is the ball of `reach` unless one is much
    /// smaller.
    Vec3 ball_center{};
    float ball_radius = 0;
    /// Some material of it has a surface velocity.
    bool conveys = false;
    /// It is a character's, so its contacts have no friction and no bounce. Each step sets this
    /// before it is read.
    bool slides = false;
    std::uint32_t asset = none;
    Slot proxy = none;
    Slot next = none;
};

/// A shape's fat box. It is apart from the shape because it changes as the body moves.
struct Proxy : ProxyRecord {
    Slot body = none;
    Slot shape = none;
    /// In one of the trees, or `none` while its body is disabled.
    std::uint32_t leaf = none;
    bool sensor = false;
};

struct PairLinks {
    Slot body_a = none;
    Slot body_b = none;
    Slot proxy_a = none;
    Slot proxy_b = none;
    /// Of shape B.
    float reach = 0;
    /// Shape B's ball is smaller than that.
    bool off_center = false;
    /// Shape A is a surface. The planes of its contacts are then measured from the point
    /// `tested_at.position`, since the body's origin may be kilometres away.
    bool on_surface = false;
    // Of either shape.
    bool conveys = false;
    bool contact_events = false;
};

struct Pair : PairRecord {
    PairLinks links{};
};

struct Contact : ContactRecord {
    PairLinks links{};
    /// While it sleeps.
    Slot next = none;
};

struct Overlapping : OverlapRecord {
    Slot sensor = none;
    Slot visitor = none;
};

inline PairRecord& record_of(Pair& pair) { return pair; }
inline PairRecord& record_of(Contact& contact) { return contact.pair; }
inline const PairRecord& record_of(const Pair& pair) { return pair; }
inline const PairRecord& record_of(const Contact& contact) { return contact.pair; }

inline bool is_surface(const ShapeRecord& shape) { return shape.kind == ShapeKind::surface; }
inline bool is_dynamic(const BodyRecord& body) { return body.type == BodyType::dynamic; }
inline bool is_static(const BodyRecord& body) { return body.type == BodyType::static_body; }

/// Whether it is awake or asleep.
inline bool can_move(const BodyRecord& body) { return !is_static(body) && !body.disabled; }
inline bool is_sleeping(const BodyRecord& body) { return !body.awake && can_move(body); }

inline Transform frame_of(const ShapeRecord& shape) { return {shape.position, shape.rotation}; }

inline Position world_center(const BodyRecord& body) {
    return body.position + widened(rotate(body.rotation, body.center_of_mass));
}

}  // namespace isostep
