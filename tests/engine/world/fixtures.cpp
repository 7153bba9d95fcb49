#include "fixtures.hpp"

#include <sstream>

namespace isostep::test {

BodyDef ground(Material material) {
    return {
        .id = ground_id,
        .type = BodyType::static_body,
        .shapes = {{.geometry = Box{{100, 1, 100}}, .position = {0, -1, 0}, .material = material}}};
}

BodyDef cube(BodyId id, Position position, Material material) {
    return {.id = id,
            .position = position,
            .shapes = {{.geometry = Box{{0.5F, 0.5F, 0.5F}}, .material = material}}};
}

BodyDef ball(BodyId id, Position position, Material material) {
    return {.id = id,
            .position = position,
            .shapes = {{.geometry = Sphere{0.5F}, .material = material}}};
}

BodyDef moving(BodyDef body, Vec3 linear_velocity, Vec3 angular_velocity) {
    body.linear_velocity = linear_velocity;
    body.angular_velocity = angular_velocity;
    return body;
}

BodyDef typed(BodyType type, BodyDef body) {
    body.type = type;
    return body;
}

std::vector<BodyDef> stack(std::uint32_t count) {
    std::vector<BodyDef> bodies{ground()};
    for (BodyId id = 1; id <= count; ++id) {
        bodies.push_back(cube(id, {0, id - 0.5, 0}));
    }
    return bodies;
}

World make_world(const Settings& settings, std::vector<BodyDef> bodies) {
    return must(World::create({.settings = settings, .bodies = std::move(bodies)}));
}

BodyState state(const World& world, BodyId id) { return world.body(id).value(); }

CreatedIds command(World& world, std::vector<Command> commands) {
    return must(world.apply({std::move(commands)}));
}

void step(World& world, Tick ticks) {
    for (Tick i = 0; i < ticks; ++i) {
        world.step();
    }
}

void step_until_asleep(World& world, Tick max_ticks) {
    for (Tick i = 0; world.awake_body_count() > 0; ++i) {
        if (i == max_ticks) {
            throw std::runtime_error(std::to_string(world.awake_body_count()) +
                                     " bodies are still awake");
        }
        world.step();
    }
}

std::vector<Hash> record(World& world, Tick ticks, const Script& script) {
    std::vector<Hash> hashes{world.hash()};
    for (Tick i = 0; i < ticks; ++i) {
        Frame frame{.tick = world.tick() + 1};
        script.add_to(frame);
        for (const Result<CreatedIds>& batch : must(world.advance(frame)).batches) {
            must(batch);
        }
        hashes.push_back(world.hash());
    }
    return hashes;
}

std::vector<Hash> record(const Scene& scene, Tick ticks, const Execution& execution) {
    World world = must(World::create(scene, execution));
    return record(world, ticks, Script(scene));
}

::testing::AssertionResult same_run(const std::vector<Hash>& actual,
                                    const std::vector<Hash>& expected) {
    if (actual == expected) {
        return ::testing::AssertionSuccess();
    }
    const auto ends = std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end());
    return ::testing::AssertionFailure()
           << "the runs part after " << ends.first - actual.begin() << " ticks";
}

void expect_one_run_on_every_execution(const Scene& scene, Tick ticks) {
    const std::vector<Hash> expected = record(scene, ticks, {.simd = Simd::scalar});
    for (const std::uint32_t workers : {1U, 2U, 4U, 7U}) {
        ThreadPool pool(workers);
        for (const Simd simd : available_simd()) {
            EXPECT_TRUE(same_run(record(scene, ticks, {&pool, simd}), expected))
                << workers << " workers on " << simd_name(simd);
        }
    }
}

::testing::AssertionResult blames(const Status& status, Code code, const std::string& field) {
    const bool named = status.field == field || status.field.starts_with(field + ".") ||
                       status.field.starts_with(field + "[");
    if (status.code == code && named && !status.message.empty()) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure()
           << "expected code " << static_cast<int>(code) << " on " << field << ", but got code "
           << static_cast<int>(status.code) << ": " << status.to_string();
}

std::string contact_bits(const World& world) {
    std::ostringstream text;
    text << std::hexfloat;
    for (const ContactState& c : world.contacts()) {
        text << c.body_a << ' ' << c.shape_a << ' ' << c.body_b << ' ' << c.shape_b << ' '
             << c.normal.x << ' ' << c.normal.y << ' ' << c.normal.z << ' ' << c.separation << '\n';
    }
    return text.str();
}

}  // namespace isostep::test
