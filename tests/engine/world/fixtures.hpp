// Small worlds to test with. Unless a test says otherwise: gravity 10, 60 Hz, a floor at y = 0.
// Set-up that the engine refuses throws, which fails the test with the engine's reason.
#pragma once

#include <gtest/gtest.h>

#include <numbers>
#include <stdexcept>

#include "isostep/world.hpp"
#include "vector.hpp"

namespace isostep::test {

inline constexpr double pi = std::numbers::pi;
inline constexpr double gravity = 10;
inline constexpr double tick_s = 1.0 / 60;
inline constexpr Settings earth{.gravity = {0, -10, 0}};
inline constexpr Settings space{.gravity = {}};
inline constexpr BodyId ground_id = 100;

template <class T>
T must(Result<T> result) {
    if (!result.ok()) {
        throw std::runtime_error(result.status().to_string());
    }
    return *std::move(result);
}

BodyDef ground(Material material = {});
/// 1 m on a side, and 1,000 kg.
BodyDef cube(BodyId id, Position position, Material material = {});
/// 1 m across.
BodyDef ball(BodyId id, Position position, Material material = {});
BodyDef moving(BodyDef body, Vec3 linear_velocity, Vec3 angular_velocity = {});
BodyDef typed(BodyType type, BodyDef body);
/// The ground, and cubes 1 to `count` from the bottom up.
std::vector<BodyDef> stack(std::uint32_t count);

World make_world(const Settings& settings, std::vector<BodyDef> bodies);
BodyState state(const World& world, BodyId id);
CreatedIds command(World& world, std::vector<Command> commands);
void step(World& world, Tick ticks);
void step_until_asleep(World& world, Tick max_ticks = 600);

/// The hash now, and after each of the next ticks.
std::vector<Hash> record(World& world, Tick ticks, const Script& script = {});
std::vector<Hash> record(const Scene& scene, Tick ticks, const Execution& execution = {});
/// Says where two records part.
::testing::AssertionResult same_run(const std::vector<Hash>& actual,
                                    const std::vector<Hash>& expected);
/// Runs the scene with 1, 2, 4 and 7 workers on each instruction set that this processor has.
void expect_one_run_on_every_execution(const Scene& scene, Tick ticks);

/// Whether the status has that code and a reason, and blames `field` or a part of it.
::testing::AssertionResult blames(const Status& status, Code code, const std::string& field);

/// Each contact's ids, normal and separation, in the world's order, to compare bit for bit.
std::string contact_bits(const World& world);

}  // namespace isostep::test
