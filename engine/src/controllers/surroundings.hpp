// What a driven body may collide with in this tick. The trees are searched once, and its rays and
// sweeps then try only those shapes. Each shape is tested alone, and ids break ties, so the order
// in which they were found cannot reach an answer.
#pragma once

#include <optional>
#include <span>

#include "controllers/controllers.hpp"
#include "queries/query_shape.hpp"

namespace isostep {

using geometry::Vec3d;

/// The first convex shape that is no sensor, or `none`.
Slot first_solid_shape(const State& state, Slot body);

/// A length, a speed or an acceleration of a controller, in the world's unit.
inline double given_or(const State& state, const std::optional<float>& given, double in_metres) {
    return given ? *given : in_metres * state.metre();
}

/// Only one may exist at a time.
class Surroundings {
public:
    /// Finds the shapes within the box that `shape` collides with.
    Surroundings(Simulation& simulation, Slot shape, const WorldBox& box);

    /// The first hit. It does not hit a solid that it starts in.
    [[nodiscard]] std::optional<CastTouch> cast_ray(const Position& origin, const Vec3d& by) const;

    /// Each shape and triangle that the part moves into, no more than `window` after the first, and
    /// in that order. The list lasts until the next sweep.
    [[nodiscard]] std::span<const CastTouch> sweep(const queries::Part& part, const Vec3d& by,
                                                   double window) const;

    [[nodiscard]] bool has_dynamic_body_besides(Slot body) const;

private:
    const State& state_;
    std::vector<Slot>& nearby_;
    std::vector<CastTouch>& touches_;
};

}  // namespace isostep
