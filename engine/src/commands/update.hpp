// Applies the optional fields of a change command.
#pragma once

#include <optional>

#include "state/field_check.hpp"

namespace isostep {

template <class T>
void update(T& value, const std::optional<T>& change) {
    value = change.value_or(value);
}

inline void update(Quat& rotation, const std::optional<Quat>& change) {
    rotation = change ? unit_rotation(*change) : rotation;
}

}  // namespace isostep
