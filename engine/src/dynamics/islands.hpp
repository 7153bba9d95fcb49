// An island is a set of bodies that contacts and joints connect, not counting static ones. Islands
// are found afresh when the graph changes, so they are exact and are no state.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace isostep {

struct Simulation;

/// Union-find, with path halving. A set's root is its least member.
class DisjointSets {
public:
    void reset(std::size_t size) {
        parents_.resize(size);
        std::iota(parents_.begin(), parents_.end(), 0U);
    }

    std::uint32_t root_of(std::uint32_t member) {
        while (parents_[member] != member) {
            parents_[member] = parents_[parents_[member]];
            member = parents_[member];
        }
        return member;
    }

    void join(std::uint32_t a, std::uint32_t b) {
        a = root_of(a);
        b = root_of(b);
        parents_[a < b ? b : a] = a < b ? a : b;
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
    /// By island. Scratch of `put_islands_to_sleep`.
    std::vector<std::uint8_t> restless;
};

/// Does nothing if they are current.
void find_islands(Simulation& simulation);

}  // namespace isostep
