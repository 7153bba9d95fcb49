// The general way to bring the pairs up to date, for bodies that were created, destroyed, moved,
// woken or changed. It sweeps all awake pairs once however many bodies there are, so no body keeps
// a list of its own.
#pragma once

#include <vector>

#include "state/entities.hpp"

namespace isostep {

struct Simulation;

/// The bodies whose pairs may be wrong.
class Disturbed {
public:
    enum class Mark : std::uint8_t { calm, created, changed, retyped, doomed };

    void add(Slot body, Mark mark = Mark::changed);
    [[nodiscard]] Mark mark_of(Slot body) const {
        return body < marks_.size() ? marks_[body] : Mark::calm;
    }
    [[nodiscard]] const std::vector<Slot>& bodies() const { return bodies_; }
    void clear();

    /// Scratch of `repair_pairs`.
    std::vector<PairKey> kept;

private:
    std::vector<Mark> marks_;
    std::vector<Slot> bodies_;
};

/// Drops the pairs and contacts that the disturbed bodies should not have, has the rest tested
/// afresh, and adds those that are missing. Their sleeping neighbours must have been woken. Returns
/// whether any body was disturbed.
bool repair_pairs(Simulation& simulation);

}  // namespace isostep
