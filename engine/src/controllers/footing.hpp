// A character's view of the level: what is ground, what is a step, and what is a wall.
#pragma once

#include "controllers/surroundings.hpp"
#include "geometry/function_ref.hpp"

namespace isostep {

/// Ground this near is touched, and two touches this near each other are at once.
inline constexpr double touch_distance_m = 0.02;

inline Vec3d level_part(const Vec3d& vector) { return {vector.x, 0, vector.z}; }

class Footing {
public:
    /// `reach` is the farthest that the character may move in this tick.
    Footing(Simulation& simulation, Slot body, Slot shape, const CharacterController& controller,
            double reach);

    [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
    [[nodiscard]] double step_height() const { return step_height_; }
    [[nodiscard]] bool is_walkable(const Vec3d& normal) const { return normal.y >= min_normal_y_; }

    /// How far a level move rises on this ground. It is 0 on the steep edge of a step.
    [[nodiscard]] double rise_on(const CastTouch& ground, const Vec3d& move) const;

    struct Below {
        /// Its distance is the gap.
        std::optional<CastTouch> ground{};
        /// The normal of the nearest touch, or zero.
        Vec3d normal{};
    };
    [[nodiscard]] Below below(double depth) const;

    /// Whether the touch is on a face, and not on an edge.
    [[nodiscard]] bool is_on_face(const CastTouch& touch) const;

    /// What is left of a level move that slides along walls. A dynamic body is no wall, since it
    /// may give way. `rise_of(move)` is how far it rises meanwhile.
    [[nodiscard]] Vec3d slide(Vec3d move, FunctionRef<double(const Vec3d&)> rise_of) const;

    struct Ahead {
        /// How far the move must rise to end on the ground, if it can.
        std::optional<double> rise{};
        /// It leads over an edge with no floor below.
        bool brink = false;
    };
    [[nodiscard]] Ahead ahead(const CastTouch& ground, const Vec3d& move) const;

private:
    [[nodiscard]] std::span<const CastTouch> drop_foot(const Vec3d& offset, double depth) const;
    [[nodiscard]] std::optional<CastTouch> ground_among(std::span<const CastTouch> touches) const;
    [[nodiscard]] std::optional<CastTouch> floor_under(const Position& point, double depth) const;
    /// How far from an edge a floor is sought. A riser may lean, and a tread may be short.
    [[nodiscard]] std::array<double, 3> offsets() const;
    /// The floor on the character's side of a touch, and at most a step below it.
    [[nodiscard]] std::optional<CastTouch> floor_beside(const CastTouch& touch) const;
    [[nodiscard]] bool is_step(const CastTouch& touch) const;
    [[nodiscard]] const CastTouch* first_wall(const Vec3d& move, const Vec3d& path) const;

    const State& state_;
    double metre_;
    double step_height_;
    double min_normal_y_;
    /// The tangent of the steepest slope.
    double max_gradient_;
    queries::Part whole_;
    /// Of a capsule its lower ball, and else the whole shape. Lifted by a step, the ball stays
    /// clear of a ceiling.
    queries::Part foot_;
    /// Half its width.
    double radius_;
    Surroundings surroundings_;
};

}  // namespace isostep
