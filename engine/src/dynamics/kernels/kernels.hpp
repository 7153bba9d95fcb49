// The solver's kernels as a table, with one for each instruction set, and the data that they work
// on.
//
// The files that fill the tables are compiled with their set's flags. Any inline function that such
// a file emits could be the copy that the linker keeps for the whole program, so kernels call only
// templates over their lane type: no std::min, no span, no member function of a record.
#pragma once

#include <cstddef>
#include <cstdint>

#include "dynamics/joints/joint_schedule.hpp"
#include "dynamics/lookahead.hpp"
#include "isostep/tasks.hpp"
#include "math/lanes/lanes.hpp"

namespace isostep {

inline constexpr std::uint32_t max_lane_width = 8;
/// How many bundles a pass fetches ahead. There is room for that many after the last.
inline constexpr std::uint32_t bundles_ahead = 2;

/// A body's velocity, or how far it has moved and turned from its expected pose.
struct alignas(32) Motion {
    float linear[4];
    float angular[4];
};

/// In world axes at the expected pose, fixed for the step.
struct alignas(64) BodyMass {
    /// From the origin to the centre of mass.
    float center[3];
    float inverse_mass;
    /// It is singular if the body is locked about an axis.
    float inverse_inertia[8];
    /// The inverse mass along each axis, which is 0 along a locked one.
    float mobility[4];
};

/// What only joints need of a body.
struct alignas(32) SolverPose {
    /// As it is now.
    float rotation[4];
    /// Its centre of mass, in its own axes.
    float center[4];
};

/// A spring and damper as the factors of Erin Catto's soft constraint. The impulse is `mass_scale`
/// times the one that would hold the point's speed at `bias_rate` times its overlap.
struct Softness {
    float bias_rate;
    float mass_scale;
    float inverse_mass_scale;
};

/// One group of islands while it is solved. Bodies are in blocks, and contacts and joints in
/// bundles, each of the lane type's width. A body's index is its place in the first five arrays.
struct SolverData {
    Motion* velocities;
    Motion* shifts;
    BodyMass* masses;
    // These two are null in a group without joints.
    SolverPose* poses = nullptr;
    Motion* carried = nullptr;
    void* blocks;
    void* bundles;
    const JointBundle* joint_bundles = nullptr;
    void* joint_cores = nullptr;
    void* joint_details = nullptr;
    /// The bundles are too many to stay in a core's cache.
    bool streams = false;

    Vec3 gravity;
    /// In the world's unit.
    float metre;
    float tick_s;
    float substep_s;
    float substeps_per_s;
    Softness between_dynamic;
    Softness anchored;
    /// The fastest that a joint takes out an error.
    float max_pull_speed = 0;
    float max_pull_spin = 0;
};

/// What one lane of a block is made from.
struct BodyLane {
    Body* body;
    const Lead* lead;
};

/// What one lane of a bundle is made from.
struct ContactLane {
    ContactRecord* contact;
    // Where the bodies are expected.
    const Quat* rotation_a;
    const Quat* rotation_b;
    /// From A's origin to B's, then the number of points.
    float offset[4];
    std::uint32_t read_a;
    std::uint32_t read_b;
    /// For a body that is not dynamic, a spare index of the bundle's own. So lanes need no branch,
    /// and two threads never write one body.
    std::uint32_t write_a;
    std::uint32_t write_b;
    /// Whether either of the two below is more than its plain value.
    bool special;
    /// To B's origin from where the contact's planes start. Plainly, that is `offset`.
    float from_planes[4];
    /// How fast A's surface carries B along, then 1. Plainly, all zero.
    float conveyed[4];
};

/// What one lane of a bundle of joints is made from. A body that is not awake stands, unturned, at
/// its anchor.
struct JointLane {
    CorePlan core;
    /// From A's origin to B's, where they are expected.
    Quad<float> offset;
    // As in `ContactLane`.
    std::uint32_t read_a;
    std::uint32_t read_b;
    std::uint32_t write_a;
    std::uint32_t write_b;
    /// The floats of its `JointLoadRecord`.
    float* load;
    // A bare point has none of these.
    const DetailPlan* detail;
    Quad<float> frame_a;
    Quad<float> frame_b;
};

struct Kernels {
    using OverRange = void (*)(const SolverData& data, std::uint32_t begin, std::uint32_t end);

    using OverBlock = void (*)(const SolverData& data, std::uint32_t block, const BodyLane* lanes);

    std::uint32_t width;
    std::size_t block_bytes;
    std::size_t bundle_bytes;
    std::size_t joint_core_bytes;
    std::size_t joint_detail_bytes;

    OverBlock prepare_bodies;
    OverRange accelerate;
    OverRange move;
    /// Writes all but the position back, and leaves in `shifts` how far each origin moved.
    OverBlock finish_bodies;

    /// Returns whether a lane may bounce.
    bool (*prepare_contacts)(const SolverData& data, std::uint32_t bundle,
                             const ContactLane* lanes);
    OverRange warm_start;
    OverRange push;
    OverRange relax;
    /// Relaxes, and writes the impulses back to the contacts.
    OverRange relax_and_store;
    OverRange bounce;

    /// Leaves the warm start in `carried`, so it must keep to the colours.
    void (*prepare_joints)(const SolverData& data, std::uint32_t bundle, const JointLane* lanes);
    OverRange push_joints;
    /// The last time, it writes the loads back.
    void (*relax_joints)(const SolverData& data, std::uint32_t begin, std::uint32_t end, bool last);
};

/// Null if this build or this processor cannot run them.
const Kernels* kernels_for(Simd simd);

extern const Kernels scalar_kernels;
/// SSE2, NEON or SIMD128.
extern const Kernels four_kernels;
/// Only a build for x86-64 has these.
extern const Kernels avx2_kernels;

}  // namespace isostep
