// The pairs and contacts of a running world, against a test of every shape with every other.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "collision/proxies.hpp"
#include "isostep/bench/mixed_pile.hpp"
#include "isostep/testing.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

void expect_exact_pairs(const State& state) {
    std::multiset<PairKey> held;
    const auto hold = [&](const PairRecord& pair, const PairLinks& links) {
        // Boxes that parted at the end of the step keep their pair until the next.
        if (boxes_overlap(state, links)) {
            held.insert(key_of(pair));
        }
    };
    for (const Pair& pair : state.pairs) {
        hold(pair, pair.links);
    }
    for (const Contact& contact : state.contacts) {
        hold(contact.pair, contact.links);
    }
    std::multiset<PairKey> expected;
    state.proxies.for_each([&](Slot a, const Proxy& one) {
        EXPECT_TRUE(
            contains(one.box, tight_box(state, state.bodies[one.body], state.shapes[one.shape])));
        state.proxies.for_each([&](Slot b, const Proxy& other) {
            const bool awake = state.proxies.is_awake(a) || state.proxies.is_awake(b);
            if (a < b && awake && overlaps(one.box, other.box) && pair_between(state, a, b)) {
                expected.insert(
                    {std::min(key_of(one), key_of(other)), std::max(key_of(one), key_of(other))});
            }
        });
    });
    ASSERT_EQ(held, expected);
}

Command some_command(std::mt19937& random, const Scene& scene) {
    const auto id = static_cast<BodyId>(1 + random() % scene.bodies.size());
    const BodyDef& original = scene.bodies[id - 1];
    switch (random() % 5) {
        case 0:
            return DestroyBody{id};
        case 1:
            return original;
        case 2:
            return TeleportBody{id, original.position};
        case 3:
            return ChangeShape{.body_id = id,
                               .filter = Filter{.group = -static_cast<int>(random() % 2)}};
        default:
            return SetVelocity{id, Vec3{2, 3, 0}};
    }
}

TEST(Pairs, AreExactlyTheOverlappingBoxesThroughCommandsSleepAndWaking) {
    Scene scene = bench::mixed_pile(40, 5);
    for (BodyDef& body : scene.bodies) {
        body.sleep_speed = 2;
    }
    World world = *World::create(scene);
    const State& state = WorldAccess::simulation(world).state;
    std::mt19937 random(6);
    std::uint32_t ticks_with_sleepers = 0;
    while (world.tick() < 900) {
        if (world.tick() % 150 < 20) {
            static_cast<void>(
                world.apply({{some_command(random, scene), some_command(random, scene)}}));
            ASSERT_NO_FATAL_FAILURE(expect_exact_pairs(state))
                << "before tick " << world.tick() + 1;
        }
        world.step();
        ASSERT_NO_FATAL_FAILURE(expect_exact_pairs(state)) << "tick " << world.tick();
        ticks_with_sleepers += state.sleeping_body_count > 0 ? 1 : 0;
    }
    EXPECT_GT(ticks_with_sleepers, 100U);
}

TEST(Pairs, AreNoMoreFarFromTheOrigin) {
    const auto count_at = [](double offset) {
        Scene scene = bench::mixed_pile(200, 1);
        for (BodyDef& body : scene.bodies) {
            body.position += Position{offset, 0, -offset};
        }
        World world = *World::create(scene);
        while (world.tick() < 20) {
            world.step();
        }
        const State& state = WorldAccess::simulation(world).state;
        expect_exact_pairs(state);
        return static_cast<double>(state.pairs.size() + state.contacts.size());
    };
    EXPECT_NEAR(count_at(9e8), count_at(0), 2);
}

TEST(Pairs, AreExactWhereFloatsRoundByAsMuchAsBoxesMove) {
    for (const double offset : {2e4, -3e5, 4e6}) {
        Scene scene = bench::mixed_pile(60, 2);
        for (BodyDef& body : scene.bodies) {
            body.position += Position{offset, offset, -offset};
        }
        World world = *World::create(scene);
        while (world.tick() < 90) {
            world.step();
            ASSERT_NO_FATAL_FAILURE(expect_exact_pairs(WorldAccess::simulation(world).state))
                << "at " << offset << ", tick " << world.tick();
        }
    }
}

/// A cube 30 m along X from its body's origin, with its lower face 5 cm above the ground.
World cube_on_a_long_arm(const Vec3& spin) {
    Scene scene{.settings = {.gravity = {}, .can_sleep = false}};
    scene.bodies.push_back(
        {.type = BodyType::static_body, .position = {0, -1, 0}, .shapes = {{Box{{50, 1, 50}}}}});
    BodyDef arm{
        .position = {0, 0.55, 0}, .angular_velocity = spin, .shapes = {{Box{{0.5F, 0.5F, 0.5F}}}}};
    arm.shapes[0].position = {30, 0, 0};
    arm.center_of_mass = Vec3{};
    scene.bodies.push_back(arm);
    return *World::create(scene);
}

TEST(Pairs, OfAShapeFarFromItsOriginAreTestedOnlyWhenItMovesItself) {
    // Rolling about the arm moves the cube's corners by 1.4 cm in all, and swinging by 60 cm.
    World rolling = cube_on_a_long_arm({0.02F, 0, 0});
    World swinging = cube_on_a_long_arm({0, 0, -0.02F});
    std::uint32_t tests = 0;
    while (rolling.tick() < 60) {
        rolling.step();
        tests += rolling.profile().counters.full_tests;
        swinging.step();
        const BodyState arm = *swinging.body(2);
        ASSERT_GT(arm.position.y + rotate(arm.rotation, Vec3{30.5F, -0.5F, 0}).y, -0.005);
    }
    EXPECT_EQ(rolling.profile().counters.awake_pairs, 1U);
    EXPECT_EQ(tests, 1U);
}

/// A dynamic tray with more cubes on it than there are colours.
Scene crowded_tray() {
    Scene scene;
    scene.bodies.push_back(
        {.type = BodyType::static_body, .position = {0, -1, 0}, .shapes = {{Box{{50, 1, 50}}}}});
    scene.bodies.push_back({.position = {0, 0.25, 0}, .shapes = {{Box{{10, 0.25F, 10}}}}});
    for (int row = 0; row < 8; ++row) {
        for (int column = 0; column < 8; ++column) {
            scene.bodies.push_back({.position = {2.0 * row - 7, 1, 2.0 * column - 7},
                                    .linear_velocity = {1, 0, 0},
                                    .shapes = {{Box{{0.5F, 0.5F, 0.5F}}}}});
        }
    }
    return scene;
}

TEST(Colors, ContactsThatOverflowAreSolvedAndInAFixedOrder) {
    World straight = *World::create(crowded_tray(), {.simd = Simd::scalar});
    World shuffled = *World::create(crowded_tray());
    while (straight.tick() < 90) {
        straight.step();
        testing::shuffle_derived_state(shuffled, straight.tick());
        shuffled.step();
        ASSERT_EQ(straight.hash(), shuffled.hash()) << "tick " << straight.tick();
    }
    int overflowed = 0;
    WorldAccess::simulation(straight).state.for_each_contact(
        [&](const Contact& contact) { overflowed += contact.color == overflow_color ? 1 : 0; });
    EXPECT_EQ(overflowed, 65 - 31);
    for (BodyId id = 3; id <= 66; ++id) {
        EXPECT_NEAR(straight.body(id)->position.y, 1, 0.002);
    }
}

}  // namespace
}  // namespace isostep
