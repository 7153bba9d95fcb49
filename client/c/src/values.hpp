// The C structs from the engine's, and back.
#pragma once

#include <optional>

#include "isostep.h"
#include "isostep/frame.hpp"

namespace isostep::c {

inline Position from_c(const IsostepPosition& it) { return {it.x, it.y, it.z}; }
inline Vec3 from_c(const IsostepVec3& it) { return {it.x, it.y, it.z}; }
Quat from_c(const IsostepQuat& it);
Input from_c(const IsostepInput& it);
BodyDef from_c(const IsostepBodyDef& it);

template <class T>
auto optional_from_c(const T* it) {
    return it == nullptr ? std::nullopt : std::optional(from_c(*it));
}

inline IsostepPosition to_c(const Position& it) { return {it.x, it.y, it.z}; }
inline IsostepVec3 to_c(const Vec3& it) { return {it.x, it.y, it.z}; }
IsostepPose to_c(const BodyPose& it, bool awake);
IsostepBody to_c(const BodyState& it);
IsostepSeat to_c(const SeatState& it);
// These are confirmed and new, and point to the data of their arguments.
IsostepEvent to_c(const Event& it, Tick tick);
IsostepEvent to_c(const GameEvent& it, Tick tick);
IsostepEvent to_c(const GameMessage& it, Tick tick);

}  // namespace isostep::c
