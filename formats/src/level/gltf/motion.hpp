// A glTF node's motion, as a body's type, mass and velocity. Both may throw a `Refusal`.
#pragma once

#include "level/gltf/physics.hpp"

namespace isostep::formats::gltf {

BodyType type_of(const NodePhysics& physics);

void apply_motion(LevelBuilder& builder, const Node& node, const NodePhysics& physics,
                  BodyDef& body);

}  // namespace isostep::formats::gltf
