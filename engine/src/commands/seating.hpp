// The part of a frame that concerns seats: who is in them, their bodies and their inputs.
#pragma once

#include "isostep/frame.hpp"

namespace isostep {

struct State;
class World;

/// Checks all of a frame but its batches' commands.
Status check_frame(const State& state, const Frame& frame);

/// For a frame that has passed its check.
void seat_players(World& world, const Frame& frame);

}  // namespace isostep
