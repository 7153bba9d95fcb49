// The transforms of a level's parts. They are doubles, and use nothing whose bits differ by target.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "isostep/vectors.hpp"

namespace isostep::formats {

using Matrix = glm::dmat4;

/// A matrix as a scale, then a rotation, then a move.
struct Transform {
    glm::dvec3 position{0};
    glm::dquat rotation{1, 0, 0, 0};
    /// X is negative for a mirror.
    glm::dvec3 scale{1};
    /// False if the matrix shears or flattens. The rotation is then only near.
    bool is_exact = true;

    static Transform of(const Matrix& matrix);
    [[nodiscard]] Matrix matrix() const;
    [[nodiscard]] Transform unscaled() const { return {position, rotation}; }
};

/// Rounding noise about 0, and a negative 0, become 0.
float narrowed(double number);
Vec3 narrowed(const glm::dvec3& vector);
Quat narrowed(const glm::dquat& rotation);

inline glm::dvec3 widened(const Vec3& vector) { return {vector.x, vector.y, vector.z}; }
inline glm::dquat widened(const Quat& rotation) {
    return glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
}

/// To within what a file's floats can tell apart.
bool nearly_equal(double first, double second);

}  // namespace isostep::formats
