// An island is a set of bodies that contacts and joints connect, not counting static ones. Islands
// are found afresh when the graph changes, so they are exact and are no state.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "tasks/shared.hpp"

namespace isostep {

struct Simulation;

/// Union-find, with path halving. A member's parent is never above it, so a set's root is its least
/// member whatever the order of the joins. Threads may join at once (Anderson and Woll, "Wait-free
/// Parallel Algorithms for the Union-Find Problem", 1991).
class DisjointSets {
public:
    void reset(std::size_t size) {
        parents_.resize(size);
        std::iota(parents_.begin(), parents_.end(), 0U);
    }

    [[nodiscard]] std::uint32_t parent_of(std::uint32_t member) const {
        return load_shared(parents_[member]);
    }

    std::uint32_t root_of(std::uint32_t member) {
        for (;;) {
            const std::uint32_t parent = parent_of(member);
            const std::uint32_t above = parent_of(parent);
            if (above == parent) {
                return parent;
            }
            store_shared(parents_[member], above);
            member = above;
        }
    }

    void join(std::uint32_t a, std::uint32_t b) {
        do {
            a = root_of(a);
            b = root_of(b);
        } while (a != b &&
                 !replace_shared(parents_[std::max(a, b)], std::max(a, b), std::min(a, b)));
    }

private:
    std::vector<std::uint32_t> parents_;
};

/// What the schedule needs of a contact or a joint, small enough to sweep several times.
struct Edge {
    /// Indices of awake bodies, or `none` for a static one.
    std::uint32_t a;
    std::uint32_t b;
    std::uint8_t color;
    std::uint8_t point_count;

    [[nodiscard]] std::uint32_t an_awake_body() const { return a < b ? a : b; }
};

/// Of the awake bodies. Their numbering is derived from the order of the arrays.
struct Islands {
    bool current = false;
    std::uint32_t count = 0;
    /// By awake body.
    std::vector<std::uint32_t> of_body;
    /// By awake contact.
    std::vector<Edge> edges;
    /// By awake joint load.
    std::vector<Edge> joint_edges;
    DisjointSets sets;
    // Scratch of `put_islands_to_sleep`.
    /// By awake body.
    std::vector<std::uint8_t> ready;
    // By island.
    std::vector<std::uint8_t> restless;
    std::vector<std::uint32_t> a_member;
};

/// Does nothing if they are current.
void find_islands(Simulation& simulation);

}  // namespace isostep
