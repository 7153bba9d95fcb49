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

/// How often one world's graph and awake joints had changed. If those have not since a save, a
/// restore leaves them as they are, and so what was planned from them stands.
struct Revisions {
    /// Stands for the world. While a save holds it, no other world can have its address.
    std::shared_ptr<const char> world;
    std::uint64_t graph = 0;
    std::uint64_t joints = 0;
};

struct SavedState {
    // These can be read without a restore.
    Tick tick = 0;
    Revisions revisions;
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
