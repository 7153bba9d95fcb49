// Makes shapes of a level's boxes and round things, under any transform. What the engine has no
// exact form for becomes a hull.
#pragma once

#include "level/level_builder.hpp"

namespace isostep::formats {

/// About the Y axis, and centred.
struct RoundBody {
    double bottom_radius = 0;
    double top_radius = 0;
    /// Between the middles of its ends.
    double height = 0;
};

/// The shapes have only a geometry, its place and maybe a density.
struct SimpleShapes {
    LevelBuilder& builder;
    /// From the shape to its body.
    Matrix matrix;
    const std::string& place;

    [[nodiscard]] std::vector<ShapeDef> box(const glm::dvec3& size) const;
    [[nodiscard]] std::vector<ShapeDef> cylinder(const RoundBody& form) const;
    /// With no height and equal radii, it is a sphere.
    [[nodiscard]] std::vector<ShapeDef> capsule(const RoundBody& form) const;
};

}  // namespace isostep::formats
