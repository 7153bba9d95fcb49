// A joint as the solver takes it. Every kind comes down to the same parts: a shared point, rows
// that each act on one measure of the two frames, and drives that act on three axes at once. The
// layout says which parts a joint has, and the rest holds their numbers, four floats at a time.
#pragma once

#include <cstdint>

#include "isostep/joint.hpp"

namespace isostep {

inline constexpr std::uint32_t max_joint_rows = 6;

/// A number that tells how frame B stands in frame A.
enum class Measure : std::uint8_t {
    along_x,
    along_y,
    along_z,
    distance,
    /// The parts of the rotation vector that takes A's Z axis to B's, and its length.
    swing_x,
    swing_y,
    cone,
    /// About Z, once the swing is taken out.
    twist,
    /// Of a wheel, whose axle is B's Z axis: its rise towards Y, its heading about Y, and the turn
    /// about it, which has a speed but no value.
    camber,
    steering,
    spin,
};

struct DriveLayout {
    bool spring;
    /// The spring's numbers are for each unit of the mass that it moves.
    bool by_frequency;
    bool motor;
};

struct RowLayout {
    Measure measure;
    /// Where its impulses are stored: 0 to 2 along an axis, and 3 to 5 about one.
    std::uint8_t freedom;
    bool limit;
    DriveLayout drive;
};

enum class JointForm : std::uint8_t {
    /// A shared point and nothing else.
    point,
    /// A shared point, and parts that act on the turn about it.
    pinned,
    /// No shared point.
    loose,
};

/// All bytes, so two are alike if their memory is.
struct JointLayout {
    JointForm form;
    /// The first rows are locks, which have no limit or drive.
    std::uint8_t lock_count;
    std::uint8_t row_count;
    /// Some row measures the swing.
    bool swings;
    bool breaks;
    DriveLayout linear;
    DriveLayout angular;
    RowLayout rows[max_joint_rows];
};

struct SpringPlan {
    /// Both times the length of a sub-step, so that they give impulses.
    float stiffness;
    float damping;
    float target;
    float max_impulse;
};

struct RowPlan {
    /// A lock holds the measure at `lower`.
    float lower;
    float upper;
    float speed;
    float max_motor_impulse;
    SpringPlan spring;
};

struct DrivePlan {
    Vec3 velocity;
    float max_motor_impulse;
    SpringPlan spring;
};

/// What every joint has. The two floats are its `Softness`.
struct alignas(32) CorePlan {
    Vec3 anchor_a;
    float bias_rate;
    Vec3 anchor_b;
    float mass_scale;
};

/// What all but a bare point have.
struct DetailPlan {
    Quat frame_a;
    Quat frame_b;
    /// Where the angular drive's spring rests.
    Quat target;
    /// The squares of the force and the torque that break it.
    float strength[4];
    DrivePlan linear;
    DrivePlan angular;
    RowPlan rows[max_joint_rows];
};

struct JointPlan {
    CorePlan core;
    DetailPlan detail;
    JointLayout layout;
};

JointPlan plan_of(const JointDef& joint, float substep_s);

}  // namespace isostep
