// Puts bodies and shapes into the state and takes them out, with all that is derived from them.
#pragma once

#include <string>

#include "state/state.hpp"

namespace isostep {

/// The body is awake or resting as its record says, and has no shapes yet.
Slot add_body(State& state, const BodyRecord& record, const std::string& name);

/// Appends a shape after `last`, the body's last shape or `none`. Without a `box`, it gets a new
/// one.
Slot add_shape(State& state, Slot body, Slot last, const ShapeRecord& record,
               const AssetHandle& asset, const WorldBox* box);
/// Replaces a shape's record with one of the same geometry.
void replace_properties(State& state, Slot shape, const ShapeRecord& record);

/// The body must have no pair, contact, overlap or joint, and no longer be in `body_slots`.
void remove_body(State& state, Slot body);

void rename_body(State& state, Slot body, const std::string& name);

/// How far the shape's farthest point lies from a point of its body.
float reach_from(const State& state, const Shape& shape, const Vec3& point);

/// Whether it is kinematic, and has a surface that is no sensor.
inline bool is_moving_surface(const State& state, const Body& body) {
    Slot slot = body.type == BodyType::kinematic ? body.first_shape : none;
    while (slot != none && (state.shapes[slot].sensor || !is_surface(state.shapes[slot]))) {
        slot = state.shapes[slot].next;
    }
    return slot != none;
}

}  // namespace isostep
