#include "dynamics/schedule.hpp"

#include <algorithm>
#include <utility>

#include "simulation.hpp"

namespace isostep {
namespace {

// Sizes are in bodies plus contacts plus joints.

/// A group of this size fits in a 512 KB cache and still fills its lanes.
constexpr std::uint32_t group_size = 768;
/// Below this, its lanes are so empty that two such groups take as long as one of twice the size.
constexpr std::uint32_t min_group_size = 256;
/// Below this, the waits between colours cost more than a second worker gains.
constexpr std::uint32_t min_shared_size = 2048;

/// A colour's contacts are sorted by their number of points, so that most bundles have one kind.
constexpr std::uint32_t bins_per_color = max_manifold_points + 1;
constexpr std::uint32_t bins_per_group = color_count * bins_per_color;

void group_islands(const Islands& islands, std::uint32_t workers, Schedule& schedule) {
    // Each entry holds its island's size until it is replaced by the group.
    std::vector<std::uint32_t>& entries = schedule.group_of_island;
    entries.assign(islands.count, 0);
    for (const std::uint32_t island : islands.of_body) {
        ++entries[island];
    }
    std::uint32_t total = count_of(islands.of_body);
    for (const std::vector<Edge>* edges : {&islands.edges, &islands.joint_edges}) {
        for (const Edge& edge : *edges) {
            ++entries[islands.of_body[edge.an_awake_body()]];
        }
        total += count_of(*edges);
    }
    const std::uint32_t shared_size =
        workers == 1 ? none : std::max(min_shared_size, total / (2 * workers));

    std::uint64_t unshared = 0;
    for (const std::uint32_t entry : entries) {
        unshared += entry < shared_size ? entry : 0;
    }
    // As many for each worker, and all of about one size.
    const std::uint64_t rounds = 1 + unshared / (std::uint64_t{group_size} * workers);
    const std::uint64_t share =
        std::max<std::uint64_t>(unshared / (rounds * workers) + 1, min_group_size);

    std::uint32_t last_group = 0;
    std::uint64_t placed = 0;
    std::uint64_t group_end = 0;
    for (std::uint32_t& entry : entries) {
        if (entry >= shared_size) {
            entry = 0;
            continue;
        }
        // An island goes to the group that its middle falls in.
        if (const std::uint64_t middle = placed + entry / 2; middle >= group_end) {
            ++last_group;
            group_end = (middle / share + 1) * share;
        }
        placed += std::exchange(entry, last_group);
    }
    schedule.groups.assign(last_group + 1, {});
}

void place_bodies(const Islands& islands, Schedule& schedule) {
    const auto group_of = [&](std::uint32_t body) -> Group& {
        return schedule.groups[schedule.group_of_island[islands.of_body[body]]];
    };
    const std::uint32_t count = count_of(islands.of_body);
    schedule.index_in_group.resize(count);
    for (std::uint32_t body = 0; body < count; ++body) {
        schedule.index_in_group[body] = group_of(body).body_count++;
    }
    std::uint32_t first = 0;
    for (Group& group : schedule.groups) {
        group.first_body = first;
        first += group.body_count;
    }
    schedule.bodies.resize(count);
    for (std::uint32_t body = 0; body < count; ++body) {
        schedule.bodies[group_of(body).first_body + schedule.index_in_group[body]] = body;
    }
}

/// Turns each bin's count into its first lane, and returns the number of lanes.
std::uint32_t lay_out_bins(std::uint32_t width, Schedule& schedule) {
    std::uint32_t lane = 0;
    auto bin = schedule.bins.begin();
    for (Group& group : schedule.groups) {
        group.first_lane = lane;
        for (std::uint32_t color = 0; color < color_count; ++color) {
            for (std::uint32_t i = 0; i < bins_per_color; ++i, ++bin) {
                lane += std::exchange(*bin, lane);
            }
            lane = (lane + width - 1) / width * width;
            group.color_starts[color + 1] = (lane - group.first_lane) / width;
        }
    }
    return lane;
}

/// Finds each overflow contact's lane, and makes its bin as large as those need.
void pack_overflow(const State& state, const Islands& islands, std::uint32_t width,
                   Schedule& schedule) {
    const auto rank = [&](const OverflowContact& contact) {
        return std::pair(schedule.bin_of_contact[contact.index],
                         key_of(state.contacts[contact.index]));
    };
    std::sort(
        schedule.overflow.begin(), schedule.overflow.end(),
        [&](const OverflowContact& a, const OverflowContact& b) { return rank(a) < rank(b); });
    schedule.packer.start(islands.of_body.size(), width);
    for (OverflowContact& contact : schedule.overflow) {
        std::uint32_t& size = schedule.bins[schedule.bin_of_contact[contact.index]];
        if (size == 0) {
            schedule.packer.start_group();
        }
        contact.lane = schedule.packer.place(islands.edges[contact.index]);
        size = std::max(size, contact.lane + 1);
    }
}

/// A counting sort by group, colour and number of points.
void place_contacts(const State& state, const Islands& islands, std::uint32_t width,
                    Schedule& schedule) {
    const std::uint32_t count = count_of(islands.edges);
    schedule.bins.assign(schedule.groups.size() * bins_per_group, 0);
    schedule.bin_of_contact.resize(count);
    schedule.overflow.clear();
    for (std::uint32_t index = 0; index < count; ++index) {
        const Edge& edge = islands.edges[index];
        const std::uint32_t group = schedule.group_of_island[islands.of_body[edge.an_awake_body()]];
        std::uint32_t bin = group * bins_per_group + edge.color * bins_per_color;
        if (edge.color == overflow_color) {
            schedule.overflow.push_back({index, 0});
        } else {
            bin += edge.point_count;
            ++schedule.bins[bin];
        }
        schedule.bin_of_contact[index] = bin;
    }
    pack_overflow(state, islands, width, schedule);

    schedule.lanes.assign(lay_out_bins(width, schedule), none);
    for (std::uint32_t index = 0; index < count; ++index) {
        if (islands.edges[index].color != overflow_color) {
            schedule.lanes[schedule.bins[schedule.bin_of_contact[index]]++] = index;
        }
    }
    for (const OverflowContact& contact : schedule.overflow) {
        schedule.lanes[schedule.bins[schedule.bin_of_contact[contact.index]] + contact.lane] =
            contact.index;
    }
}

}  // namespace

void plan_schedule(Simulation& simulation) {
    Schedule& schedule = simulation.schedule;
    if (schedule.current) {
        return;
    }
    find_islands(simulation);
    group_islands(simulation.islands, simulation.workers.count(), schedule);
    place_bodies(simulation.islands, schedule);
    place_contacts(simulation.state, simulation.islands, simulation.kernels->width, schedule);
    place_joints(simulation);
    schedule.current = true;
}

}  // namespace isostep
