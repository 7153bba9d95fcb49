// A character, a car, and levels for them. Both start at the origin, and forward is -Z.
#pragma once

#include <functional>

#include "engine/world/fixtures.hpp"

namespace isostep::test {

inline constexpr BodyId driven_id = 1;
inline constexpr double degree = pi / 180;
inline const Input forward{.move_z = -axis_max};
inline const Input backward{.move_z = axis_max};
inline const Input button{.buttons = 1};

/// 1.8 m tall and 80 kg, with its feet at `feet`.
BodyDef person(Position feet = {}, float radius = 0.3F, BodyId id = driven_id);
/// A box of 1.8 x 0.6 x 4 m and 1,000 kg, about as high above `under` as it rides.
BodyDef chassis(Position under = {});

/// A static box between two corners.
BodyDef block(BodyId id, Position lower, Position upper);

enum class Form : std::uint8_t { boxes, mesh };
/// A level, 40 m wide, through points of distance ahead and height. It starts with a floor at 0.
BodyDef profile(Form form, const std::vector<std::pair<float, float>>& points);
/// From 1 m ahead, and 40 m long.
BodyDef ramp(Form form, double angle_rad);
/// From 1 m ahead, with a long landing.
BodyDef stairs(Form form, int count, float rise, float run);

/// A world whose seat 1 drives body 1.
class Rig {
public:
    Rig(const Controller& controller, std::vector<BodyDef> bodies,
        const Settings& settings = earth);

    /// Calls `each` after every tick.
    void play(double seconds, const Input& input = {}, const std::function<void()>& each = {});

    [[nodiscard]] BodyState body() const { return state(world, driven_id); }
    [[nodiscard]] Vector velocity() const { return body().linear_velocity; }
    /// Of a `person`.
    [[nodiscard]] Vector feet() const { return body().position - Vector{0, 0.9, 0}; }
    [[nodiscard]] const CharacterState& character() const;
    [[nodiscard]] const VehicleState& vehicle() const;

    World world;
};

Settings at_rate(std::uint32_t tick_rate);

}  // namespace isostep::test
