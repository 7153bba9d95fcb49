#include "isostep/bench/mixed_pile.hpp"

#include <random>

namespace isostep::bench {
namespace {

/// Wide enough that no two bodies start in contact, however they are turned and jittered.
constexpr float cell_m = 1.25F;
constexpr float jitter_m = 0.05F;
constexpr float wall_half_thickness_m = 0.5F;

/// The standard fixes this generator's output, but not that of its distributions. Draws stand in
/// separate statements or in braces, where the language fixes their order.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : generator_(seed) {}

    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(generator_() >> 48U) / 65'535.0F;
    }
    float around_zero(float reach) { return between(-reach, reach); }

private:
    std::mt19937_64 generator_;
};

/// An octahedron with four more corners, each of the ten drawn nearer to its centre or farther.
Hull rock(Dice& dice) {
    constexpr float d = 0.57F;
    Hull hull{{{1, 0, 0},
               {-1, 0, 0},
               {0, 1, 0},
               {0, -1, 0},
               {0, 0, 1},
               {0, 0, -1},
               {d, d, d},
               {d, -d, -d},
               {-d, d, -d},
               {-d, -d, d}}};
    for (Vec3& point : hull.points) {
        const float radius = dice.between(0.4F, 0.55F);
        point = {point.x * radius, point.y * radius, point.z * radius};
    }
    return hull;
}

Geometry geometry(std::uint32_t index, const std::vector<Hull>& rocks, Dice& dice) {
    switch (index % 4) {
        case 0:
            return Sphere{dice.between(0.3F, 0.45F)};
        case 1:
            return Capsule{dice.between(0.2F, 0.28F), dice.between(0.15F, 0.27F)};
        case 2:
            return Box{{dice.between(0.22F, 0.32F), dice.between(0.22F, 0.32F),
                        dice.between(0.22F, 0.32F)}};
        default:
            return rocks[index / 4 % rocks.size()];
    }
}

BodyDef pit(BodyId id, float half_width, float height) {
    const float t = wall_half_thickness_m;
    const float outer = half_width + 2 * t;
    const float middle = half_width + t;
    const float h = height / 2;
    return {.id = id,
            .name = "pit",
            .type = BodyType::static_body,
            .shapes = {{.geometry = Box{{outer, t, outer}}, .position = {0, -t, 0}},
                       {.geometry = Box{{t, h, outer}}, .position = {-middle, h, 0}},
                       {.geometry = Box{{t, h, outer}}, .position = {middle, h, 0}},
                       {.geometry = Box{{outer, h, t}}, .position = {0, h, -middle}},
                       {.geometry = Box{{outer, h, t}}, .position = {0, h, middle}}}};
}

}  // namespace

Scene mixed_pile(std::uint32_t count, std::uint64_t seed) {
    // The bodies fill a cube of cells, layer by layer.
    std::uint32_t side = 1;
    while (std::uint64_t{side} * side * side < count) {
        ++side;
    }
    const float half_width = static_cast<float>(side) * cell_m / 2;

    Dice dice(seed);
    std::vector<Hull> rocks(8);
    for (Hull& each : rocks) {
        each = rock(dice);
    }
    const auto place = [&](std::uint32_t cell, float from) {
        return from + (static_cast<float>(cell) + 0.5F) * cell_m + dice.around_zero(jitter_m);
    };

    Scene scene;
    for (std::uint32_t i = 0; i < count; ++i) {
        scene.bodies.push_back(
            {.id = i + 1,
             .position = {place(i % side, -half_width), place(i / side / side, 0),
                          place(i / side % side, -half_width)},
             .rotation = {dice.around_zero(1), dice.around_zero(1), dice.around_zero(1),
                          dice.between(0.1F, 1)},
             .linear_velocity = {dice.around_zero(1), 0, dice.around_zero(1)},
             .angular_velocity = {dice.around_zero(2), dice.around_zero(2), dice.around_zero(2)},
             .shapes = {{.geometry = geometry(i, rocks, dice),
                         .material = {dice.between(0.3F, 0.9F), i % 5 == 0 ? 0.3F : 0}}},
             // Without it the spheres would roll for ever.
             .angular_damping = 0.3F});
    }
    scene.bodies.push_back(pit(count + 1, half_width, 2 * half_width + 2));
    return scene;
}

}  // namespace isostep::bench
