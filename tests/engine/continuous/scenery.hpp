// Projectiles and thin obstacles, for the tests of continuous collision.
#pragma once

#include <random>

#include "engine/world/fixtures.hpp"

namespace isostep::test {

struct Projectile {
    std::string name;
    std::vector<ShapeDef> shapes;
};

/// One of each kind, from a pellet of 3 mm to a rod of 1 m. `unit` is the length of a metre.
std::vector<Projectile> projectiles(Material material = {}, float unit = 1);

enum class Build : std::uint8_t { boxes, hulls, mesh, height_field };

/// A square about the origin in the plane y = 0, at most 1 cm thick.
ShapeDef sheet(Build build, float half_width, float unit = 1);
/// A static body of six such sheets, around the origin.
BodyDef room(Build build, float half_width, Material material = {});
BodyDef fixed(BodyId id, Position position, ShapeDef shape);
/// A ball of radius 0.1 m.
BodyDef shot(BodyId id, Position position, Vec3 velocity, Material material = {});
BodyDef bullet(BodyDef body);

/// Steps, and returns all events of one kind.
std::vector<Event> events_within(World& world, Tick ticks, EventKind kind);

class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    double between(double low, double high);
    Vector direction();
    Quat rotation();

private:
    std::mt19937 engine_;
};

}  // namespace isostep::test
