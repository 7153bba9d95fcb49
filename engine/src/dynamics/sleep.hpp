// An island sleeps when all its bodies have been slow for long enough, and wakes as a whole.
#pragma once

#include "state/entities.hpp"

namespace isostep {

struct Simulation;
struct State;

/// Runs after the narrow phase, so that a sleeping contact's points and boxes are up to date.
/// Returns whether any fell asleep.
bool put_islands_to_sleep(Simulation& simulation);

// Those that wake leave the bodies disturbed, for `repair_pairs`.

/// Does nothing unless the body sleeps.
void wake_island(Simulation& simulation, Slot body);
/// Wakes the body's island and restarts its timer. Does nothing to a static or disabled body.
void wake(Simulation& simulation, Slot body);
/// Wakes the body, and all that may depend on it: those whose boxes overlap its own, and those
/// that are joined to it.
void wake_with_neighbours(Simulation& simulation, Slot body);

/// For a contact that ends. Else a body that lost its support could fall asleep in the air.
/// Threads may do this at once for contacts of one body.
void restart_sleep_timers(State& state, const PairLinks& links);

// The parts of falling asleep, which loading a snapshot shares.

/// Adds a resting body to the ring of `member`'s island, or starts one if `member` is the body
/// itself.
void join_sleeping_island(State& state, Slot body, Slot member);
/// Keeps a contact with a sleeping body of the two.
void keep_sleeping_contact(State& state, Contact contact);

}  // namespace isostep
