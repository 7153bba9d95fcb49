// The in-memory save: the rollback path. Each part of the state lists its members in `transfer`,
// and the same walk saves and restores them.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "isostep/frame.hpp"
#include "state/assets.hpp"
#include "state/page_history.hpp"

namespace isostep {

struct State;
class Workers;

struct SavedState {
    // These two can be read without a restore.
    Tick tick = 0;
    std::shared_ptr<const Assets::Table> assets;

    /// Plain values and the awake arrays, end to end. It may be longer than they are.
    std::vector<std::byte> flat;
    std::vector<PageImage> images;
    std::vector<std::shared_ptr<const void>> shared;
    std::vector<SeatState> seats;
};

// Both return the number of bytes copied.
std::size_t save_state(State& state, SavedState& into, const Workers& workers);
std::size_t restore_state(const SavedState& saved, State& state, const Workers& workers);

}  // namespace isostep
