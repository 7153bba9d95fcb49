#include "dynamics/joints/joint_schedule.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulation.hpp"

namespace isostep {
namespace {

/// A stable counting sort. Each bin is left with the end of its part of `sorted`.
template <class BinOf>
void sort_into_bins(const std::vector<ColoredJoint>& joints, std::size_t bin_count,
                    const BinOf& bin_of, std::vector<std::uint32_t>& bins,
                    std::vector<ColoredJoint>& sorted) {
    bins.assign(bin_count, 0);
    for (const ColoredJoint& joint : joints) {
        ++bins[bin_of(joint)];
    }
    std::uint32_t first = 0;
    for (std::uint32_t& bin : bins) {
        first += std::exchange(bin, first);
    }
    sorted.resize(joints.size());
    for (const ColoredJoint& joint : joints) {
        sorted[bins[bin_of(joint)]++] = joint;
    }
}

std::uint32_t index_of(const JointLayout& layout, JointSchedule& schedule) {
    const auto compare = [&](std::uint32_t known) {
        return std::memcmp(&schedule.layouts[known], &layout, sizeof(layout));
    };
    std::vector<std::uint32_t>& order = schedule.layouts_in_order;
    auto place = std::partition_point(order.begin(), order.end(),
                                      [&](std::uint32_t known) { return compare(known) < 0; });
    if (place == order.end() || compare(*place) != 0) {
        place = order.insert(place, count_of(schedule.layouts));
        schedule.layouts.push_back(layout);
    }
    return *place;
}

/// Takes the lowest colour that neither body has. Only dynamic bodies are written, so only they
/// count.
std::uint32_t claim_color(const State& state, const Edge& edge,
                          std::vector<std::uint32_t>& colors_of_body) {
    std::uint32_t unclaimed = 0;
    const auto colors_of = [&](std::uint32_t body) -> std::uint32_t& {
        return body != none && is_dynamic(state.bodies.awake()[body]) ? colors_of_body[body]
                                                                      : unclaimed;
    };
    std::uint32_t& a = colors_of(edge.a);
    std::uint32_t& b = colors_of(edge.b);
    std::uint32_t color = 0;
    while (color < overflow_color && (((a | b) >> color) & 1U) != 0) {
        ++color;
    }
    a |= 1U << color;
    b |= 1U << color;
    return color;
}

void plan_and_color(const State& state, const Islands& islands, JointSchedule& schedule) {
    const std::span<const JointLoad> loads = state.joint_loads.awake();
    schedule.by_id.resize(loads.size());
    for (std::uint32_t load = 0; load < loads.size(); ++load) {
        schedule.by_id[load] = (std::uint64_t{loads[load].joint_id} << 32U) | load;
    }
    if (!std::is_sorted(schedule.by_id.begin(), schedule.by_id.end())) {
        std::sort(schedule.by_id.begin(), schedule.by_id.end());
    }

    const Settings& settings = state.header.settings;
    const float substep_s = 1 / static_cast<float>(settings.tick_rate * settings.substeps);
    schedule.cores.resize(loads.size());
    schedule.details.clear();
    schedule.layouts.clear();
    schedule.layouts_in_order.clear();
    schedule.colored.clear();
    schedule.colors_of_body.assign(loads.empty() ? 0 : state.bodies.awake().size(), 0);
    for (const std::uint64_t key : schedule.by_id) {
        const auto load = static_cast<std::uint32_t>(key);
        const JointPlan plan = plan_of(state.joints[loads[load].joint], substep_s);
        schedule.cores[load] = plan.core;
        schedule.colored.push_back(
            {load, count_of(schedule.details), index_of(plan.layout, schedule),
             claim_color(state, islands.joint_edges[load], schedule.colors_of_body)});
        if (plan.layout.form != JointForm::point) {
            schedule.details.push_back(plan.detail);
        }
    }

    sort_into_bins(
        schedule.colored, schedule.layouts.size(),
        [](const ColoredJoint& joint) { return joint.color == overflow_color ? 0 : joint.layout; },
        schedule.bins, schedule.members);
    sort_into_bins(
        schedule.members, color_count, [](const ColoredJoint& joint) { return joint.color; },
        schedule.bins, schedule.colored);
}

/// Cuts the members from `next` to `end` into the group's bundles. Joints of the overflow colour
/// share bodies, so each has a bundle to itself.
void cut_bundles(std::uint32_t next, std::uint32_t end, std::uint32_t width, Group& group,
                 JointSchedule& schedule) {
    const std::vector<ColoredJoint>& members = schedule.members;
    group.first_joint_bundle = count_of(schedule.bundles);
    for (std::uint32_t color = 0; color < color_count; ++color) {
        while (next < end && members[next].color == color) {
            const std::uint32_t first = next++;
            const std::uint32_t last = std::min(end, first + (color == overflow_color ? 1 : width));
            const std::uint32_t layout = members[first].layout;
            while (next < last && members[next].color == color && members[next].layout == layout) {
                ++next;
            }
            schedule.bundles.push_back(
                {&schedule.layouts[layout], first, next - first, group.joint_detail_count});
            group.joint_detail_count += schedule.layouts[layout].form == JointForm::point ? 0 : 1;
        }
        group.joint_color_starts[color + 1] = count_of(schedule.bundles) - group.first_joint_bundle;
    }
}

}  // namespace

void place_joints(Simulation& simulation) {
    Schedule& schedule = simulation.schedule;
    JointSchedule& joints = schedule.joints;
    const Islands& islands = simulation.islands;
    if (!schedule.joint_colors_current) {
        plan_and_color(simulation.state, islands, joints);
        schedule.joint_colors_current = true;
    }
    joints.bundles.clear();
    if (joints.colored.empty()) {
        return;
    }

    const auto group_of = [&](const ColoredJoint& joint) {
        const Edge& edge = islands.joint_edges[joint.load];
        return schedule.group_of_island[islands.of_body[edge.an_awake_body()]];
    };
    sort_into_bins(joints.colored, schedule.groups.size(), group_of, joints.bins, joints.members);
    for (std::size_t index = 0; index < schedule.groups.size(); ++index) {
        cut_bundles(index == 0 ? 0 : joints.bins[index - 1], joints.bins[index],
                    simulation.kernels->width, schedule.groups[index], joints);
    }
}

}  // namespace isostep
