#include "level/transform.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace isostep::formats {
namespace {

constexpr double tolerance = 1e-5;
constexpr double noise = 1e-12;

}  // namespace

Transform Transform::of(const Matrix& matrix) {
    glm::dmat3 axes(matrix);
    Transform transform{.position = glm::dvec3(matrix[3])};
    for (int i = 0; i < 3; ++i) {
        transform.scale[i] = glm::length(axes[i]);
        axes[i] /= transform.scale[i];
    }
    const double volume = glm::determinant(axes);
    if (std::isnan(volume) || std::abs(volume) < tolerance) {
        transform.is_exact = false;
        return transform;
    }
    if (volume < 0) {
        transform.scale.x = -transform.scale.x;
        axes[0] = -axes[0];
    }
    for (int i = 0; i < 3; ++i) {
        transform.is_exact &= std::abs(glm::dot(axes[i], axes[(i + 1) % 3])) < tolerance;
    }
    axes[2] = glm::normalize(glm::cross(axes[0], axes[1]));
    axes[1] = glm::cross(axes[2], axes[0]);
    transform.rotation = glm::normalize(glm::quat_cast(axes));
    return transform;
}

Matrix Transform::matrix() const {
    Matrix matrix = glm::mat4_cast(rotation);
    for (int i = 0; i < 3; ++i) {
        matrix[i] *= scale[i];
    }
    matrix[3] = {position, 1};
    return matrix;
}

float narrowed(double number) {
    constexpr double largest = std::numeric_limits<float>::max();
    return std::abs(number) < noise ? 0 : static_cast<float>(std::clamp(number, -largest, largest));
}

Vec3 narrowed(const glm::dvec3& vector) {
    return {narrowed(vector.x), narrowed(vector.y), narrowed(vector.z)};
}

Quat narrowed(const glm::dquat& rotation) {
    return {narrowed(rotation.x), narrowed(rotation.y), narrowed(rotation.z), narrowed(rotation.w)};
}

bool nearly_equal(double first, double second) {
    return std::abs(first - second) <= tolerance * std::max(std::abs(first), std::abs(second));
}

}  // namespace isostep::formats
