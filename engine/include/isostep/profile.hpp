// Where a tick's time went, and how much it had to do. None of it is state.
#pragma once

#include <cstdint>

#include "isostep/fields.hpp"

namespace isostep {

/// Wall-clock times. They are 0 unless `Execution::now_ns` is set.
struct PhaseTimes {
    /// The frame's inputs and batches, the controllers, and the world's bounds.
    std::uint64_t commands_ns = 0;
    std::uint64_t narrow_phase_ns = 0;
    /// Adding and removing contacts, waking, and falling asleep.
    std::uint64_t graph_ns = 0;
    std::uint64_t solver_ns = 0;
    std::uint64_t continuous_ns = 0;
    std::uint64_t broad_phase_ns = 0;
    std::uint64_t sensors_ns = 0;
    /// All of `advance`, which the phases add up to.
    std::uint64_t total_ns = 0;

    static constexpr auto fields() {
        using R = PhaseTimes;
        return FieldList{field(1, "commands_ns", &R::commands_ns),
                         field(2, "narrow_phase_ns", &R::narrow_phase_ns),
                         field(3, "graph_ns", &R::graph_ns),
                         field(4, "solver_ns", &R::solver_ns),
                         field(5, "continuous_ns", &R::continuous_ns),
                         field(6, "broad_phase_ns", &R::broad_phase_ns),
                         field(7, "sensors_ns", &R::sensors_ns),
                         field(8, "total_ns", &R::total_ns)};
    }
};

/// The same on every peer.
struct Counters {
    // As the tick ended.
    std::uint32_t bodies = 0;
    std::uint32_t awake_bodies = 0;
    /// Each child of a compound counts.
    std::uint32_t shapes = 0;
    std::uint32_t joints = 0;
    std::uint32_t awake_joints = 0;
    std::uint32_t awake_contacts = 0;
    /// Shapes that are near each other and do not touch.
    std::uint32_t awake_pairs = 0;
    // During the tick.
    std::uint32_t awake_islands = 0;
    /// Pairs of shapes whose contact was found afresh.
    std::uint32_t full_tests = 0;
    /// Shapes that left their fat box.
    std::uint32_t moved_shapes = 0;
    /// Bodies that were swept for continuous collision.
    std::uint32_t fast_bodies = 0;

    static constexpr auto fields() {
        using R = Counters;
        return FieldList{field(1, "bodies", &R::bodies),
                         field(2, "awake_bodies", &R::awake_bodies),
                         field(3, "shapes", &R::shapes),
                         field(4, "joints", &R::joints),
                         field(5, "awake_joints", &R::awake_joints),
                         field(6, "awake_contacts", &R::awake_contacts),
                         field(7, "awake_pairs", &R::awake_pairs),
                         field(8, "awake_islands", &R::awake_islands),
                         field(9, "full_tests", &R::full_tests),
                         field(10, "moved_shapes", &R::moved_shapes),
                         field(11, "fast_bodies", &R::fast_bodies)};
    }
};

struct Profile {
    PhaseTimes times{};
    Counters counters{};

    static constexpr auto fields() {
        return FieldList{field(1, "times", &Profile::times),
                         field(2, "counters", &Profile::counters)};
    }
};

}  // namespace isostep
