// What a glTF joint allows and drives, axis by axis.
#pragma once

#include <array>
#include <functional>

#include "level/gltf/physics.hpp"

namespace isostep::formats::gltf {

/// Any function may throw a `Refusal`.
struct Freedoms {
    /// Of the two bodies along or about an axis.
    using EffectiveMass = std::function<double(bool is_angular, std::size_t axis)>;

    struct Cone {
        std::size_t axis = 0;
        float angle = 0;
    };

    /// From the limits of a joint's description.
    Freedoms(LevelBuilder& builder, const Value& description, Dialect dialect);

    void add_drives(LevelBuilder& builder, const Value& description, const EffectiveMass& mass);
    /// For frames whose X is the file's -X.
    void mirror();
    [[nodiscard]] bool holds_point() const;

    std::array<JointAxis, 3> linear{};
    /// Their limits may lie beyond half a turn.
    std::array<JointAxis, 3> angular{};
    /// Between the frames' origins.
    std::optional<Limit> distance{};
    std::optional<Cone> cone{};
};

inline bool is_locked(const JointAxis& axis) {
    return axis.limit && axis.limit->lower == axis.limit->upper;
}

}  // namespace isostep::formats::gltf
