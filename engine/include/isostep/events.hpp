// What happened in a tick. Every peer gets the same events in the same order: those of one batch or
// one step are sorted by kind, and then by the ids in the order of the members. Joints break
// and bodies leave the bounds after the step, as if by one more batch.
#pragma once

#include "isostep/joint.hpp"

namespace isostep {

enum class EventKind : std::uint8_t {
    /// Body A woke.
    wake = 1,
    /// Two shapes came within 2 cm. A is of the lower body id.
    contact_begin = 2,
    /// They met faster than `Settings::hit_speed`. It has a point, a normal, a speed and tags.
    hit = 3,
    /// They parted, or one was destroyed, disabled or filtered out.
    contact_end = 4,
    /// Shape B entered the sensor A.
    sensor_enter = 5,
    /// It left, or one was destroyed, disabled or filtered out.
    sensor_exit = 6,
    /// The joint between the two bodies bore too much, and is gone.
    joint_break = 7,
    /// Body A left `Settings::bounds` at `point`, and is disabled or gone.
    out_of_bounds = 8,
    /// Body A fell asleep.
    sleep = 9,
};

/// A member that its kind does not have is 0. Each child of a compound has events of its own.
struct Event {
    EventKind kind{};
    BodyId body_a = 0;
    std::uint32_t shape_a = 0;
    std::uint32_t child_a = 0;
    BodyId body_b = 0;
    std::uint32_t shape_b = 0;
    std::uint32_t child_b = 0;
    JointId joint_id = 0;
    Position point{};
    /// From A to B, of unit length.
    Vec3 normal{};
    /// At which the shapes closed along the normal, m/s.
    float speed = 0;
    /// Of the materials that met.
    std::uint32_t tag_a = 0;
    std::uint32_t tag_b = 0;

    static constexpr auto fields() {
        using R = Event;
        return FieldList{field(1, "kind", &R::kind),       field(2, "body_a", &R::body_a),
                         field(3, "shape_a", &R::shape_a), field(4, "child_a", &R::child_a),
                         field(5, "body_b", &R::body_b),   field(6, "shape_b", &R::shape_b),
                         field(7, "child_b", &R::child_b), field(8, "joint_id", &R::joint_id),
                         field(9, "point", &R::point),     field(10, "normal", &R::normal),
                         field(11, "speed", &R::speed),    field(12, "tag_a", &R::tag_a),
                         field(13, "tag_b", &R::tag_b)};
    }
};

}  // namespace isostep
