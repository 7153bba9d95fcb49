// Who solves what, in which lanes. Only the order of each body's own contacts and joints affects a
// result, and colours fix that, so the schedule is free to follow the worker count and lane width.
//
// Small islands are put in groups that fit a core's cache. One worker takes such a group through
// all its sub-steps, with no waiting and no traffic to memory. Islands too large to leave to one
// worker make one group that all solve together, colour by colour.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "dynamics/joints/joint_schedule.hpp"
#include "dynamics/overflow_packer.hpp"
#include "state/records.hpp"

namespace isostep {

struct Simulation;

/// Bundles of colour c run from entry c to entry c + 1. Those of the overflow colour share bodies,
/// and must run in order.
using ColorStarts = std::array<std::uint32_t, color_count + 1>;

struct Group {
    /// Its part of the schedule's bodies.
    std::uint32_t first_body = 0;
    std::uint32_t body_count = 0;
    /// Where its bundles start in the schedule's lanes.
    std::uint32_t first_lane = 0;
    ColorStarts color_starts{};
    /// Its part of the bundles of joints, and how many of those have details.
    std::uint32_t first_joint_bundle = 0;
    ColorStarts joint_color_starts{};
    std::uint32_t joint_detail_count = 0;

    [[nodiscard]] std::uint32_t bundle_count() const { return color_starts.back(); }
    [[nodiscard]] std::uint32_t joint_bundle_count() const { return joint_color_starts.back(); }
};

struct OverflowContact {
    std::uint32_t index;
    /// Counted from the first of its group's overflow.
    std::uint32_t lane;
};

struct Schedule {
    bool current = false;
    bool joint_colors_current = false;
    /// The first is the one that all workers share. It may be empty.
    std::vector<Group> groups;
    /// Indices of awake bodies, group by group.
    std::vector<std::uint32_t> bodies;
    /// By awake body: its index within its group.
    std::vector<std::uint32_t> index_in_group;
    /// Indices of awake contacts, or `none` for an unused lane.
    std::vector<std::uint32_t> lanes;
    JointSchedule joints;

    // Scratch.
    std::vector<std::uint32_t> group_of_island;
    std::vector<std::uint32_t> bin_of_contact;
    std::vector<std::uint32_t> bins;
    std::vector<OverflowContact> overflow;
    OverflowPacker packer;
};

/// Does nothing if the schedule is current.
void plan_schedule(Simulation& simulation);

}  // namespace isostep
