// The part of a frame that concerns seats: leaves, joins and inputs.
#pragma once

#include "isostep/frame.hpp"

namespace isostep {

struct State;

/// Checks all of a frame but its batches' commands.
Status check_frame(const State& state, const Frame& frame);

/// For a frame that has passed its check.
void seat_players(State& state, const Frame& frame);

}  // namespace isostep
