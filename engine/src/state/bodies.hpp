// Puts bodies and shapes into the state and takes them out, with all that is derived from them.
#pragma once

#include <memory>
#include <string>

#include "state/state.hpp"

namespace isostep {

/// The body is awake or resting as its record says, and has no shapes yet.
Slot add_body(State& state, const BodyRecord& record, const std::string& name);

/// Appends a shape after `last`, the body's last shape or `none`. Without a `box`, it gets a new
/// one.
Slot add_shape(State& state, Slot body, Slot last, const ShapeRecord& record,
               const std::shared_ptr<const Asset>& asset, const WorldBox* box);

/// The body must have no pair or contact, and no longer be in `body_slots`.
void remove_body(State& state, Slot body);

void rename_body(State& state, Slot body, const std::string& name);

/// The slot of a body's shape, or `none`.
Slot find_shape(const State& state, Slot body, std::uint32_t number);

}  // namespace isostep
