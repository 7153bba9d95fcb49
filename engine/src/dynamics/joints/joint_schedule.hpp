// Which joints are solved together. Joints have colours of their own, given greedily in id order,
// so those follow from hashed state and are no state themselves. A bundle's joints have one colour
// and one layout: no part of a kernel ever runs for a lane that lacks it.
#pragma once

#include <cstdint>
#include <vector>

#include "dynamics/joints/plan.hpp"

namespace isostep {

struct Simulation;

struct ColoredJoint {
    /// Its index among the awake loads.
    std::uint32_t load;
    /// Indices into the schedule's `details`, unless it is a bare point, and `layouts`.
    std::uint32_t detail;
    std::uint32_t layout;
    std::uint32_t color;
};

struct JointBundle {
    const JointLayout* layout;
    /// Its part of the schedule's `members`.
    std::uint32_t first;
    std::uint32_t count;
    /// How many bundles of its group before it have details.
    std::uint32_t detail;
};

struct JointSchedule {
    // These stand until the awake joints change.
    /// By awake load.
    std::vector<CorePlan> cores;
    std::vector<DetailPlan> details;
    /// No two are alike.
    std::vector<JointLayout> layouts;
    /// By colour, and then by layout, or in the overflow colour by id.
    std::vector<ColoredJoint> colored;

    /// The same, group by group.
    std::vector<ColoredJoint> members;
    std::vector<JointBundle> bundles;

    // Scratch.
    std::vector<std::uint64_t> by_id;
    std::vector<std::uint32_t> layouts_in_order;
    std::vector<std::uint32_t> colors_of_body;
    std::vector<std::uint32_t> bins;
};

/// Gives each group of the schedule its bundles of joints.
void place_joints(Simulation& simulation);

}  // namespace isostep
