#include "rigs.hpp"

namespace isostep::test {

BodyDef person(Position feet, float radius, BodyId id) {
    return {.id = id,
            .position = {feet.x, feet.y + 0.9, feet.z},
            .shapes = {{Capsule{radius, 0.9F - radius}}},
            .mass = 80};
}

BodyDef chassis(Position under) {
    return {.id = driven_id,
            .position = {under.x, under.y + 0.66, under.z},
            .shapes = {{Box{{0.9F, 0.3F, 2}}}},
            .mass = 1000};
}

BodyDef block(BodyId id, Position lower, Position upper) {
    return {.id = id,
            .type = BodyType::static_body,
            .position = (0.5 * (Vector(lower) + upper)).as<double>(),
            .shapes = {{Box{(0.5 * (Vector(upper) - lower)).as<float>()}}}};
}

BodyDef profile(Form form, const std::vector<std::pair<float, float>>& points) {
    BodyDef level{.id = ground_id, .type = BodyType::static_body};
    Mesh mesh{.vertices = {-20, 0, 40, 20, 0, 40}};
    float last_z = 40;
    float last_y = 0;
    for (const auto& [ahead, y] : points) {
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size() / 3) - 2;
        mesh.vertices.insert(mesh.vertices.end(), {-20, y, -ahead, 20, y, -ahead});
        mesh.indices.insert(mesh.indices.end(),
                            {first, first + 1, first + 3, first, first + 3, first + 2});
        if (-ahead != last_z) {
            Hull hull;
            for (const float x : {-20.0F, 20.0F}) {
                hull.points.insert(
                    hull.points.end(),
                    {{x, last_y, last_z}, {x, y, -ahead}, {x, -30, last_z}, {x, -30, -ahead}});
            }
            level.shapes.push_back({hull});
        }
        last_z = -ahead;
        last_y = y;
    }
    if (form == Form::mesh) {
        level.shapes = {{mesh}};
    }
    return level;
}

BodyDef ramp(Form form, double angle_rad) {
    const Vec3 end = Vector{0, 40 * std::sin(angle_rad), 1 + 40 * std::cos(angle_rad)}.as<float>();
    return profile(form, {{1, 0}, {end.z, end.y}});
}

BodyDef stairs(Form form, int count, float rise, float run) {
    std::vector<std::pair<float, float>> points;
    for (int i = 0; i < count; ++i) {
        const auto n = static_cast<float>(i);
        points.insert(points.end(), {{1 + n * run, n * rise}, {1 + n * run, (n + 1) * rise}});
    }
    points.emplace_back(60, points.back().second);
    return profile(form, points);
}

Rig::Rig(const Controller& controller, std::vector<BodyDef> bodies, const Settings& settings)
    : world(must(World::create({.settings = settings,
                                .bodies = std::move(bodies),
                                .seats = {{1, driven_id, controller}}}))) {}

void Rig::play(double seconds, const Input& input, const std::function<void()>& each) {
    for (auto left = std::lround(seconds * world.settings().tick_rate); left > 0; --left) {
        must(world.advance({.tick = world.tick() + 1, .inputs = {{1, input}}}));
        if (each) {
            each();
        }
    }
}

const CharacterState& Rig::character() const {
    return std::get<CharacterState>(world.seat(1)->controller_state.kind);
}

const VehicleState& Rig::vehicle() const {
    return std::get<VehicleState>(world.seat(1)->controller_state.kind);
}

Settings at_rate(std::uint32_t tick_rate) {
    Settings settings = earth;
    settings.tick_rate = tick_rate;
    return settings;
}

}  // namespace isostep::test
