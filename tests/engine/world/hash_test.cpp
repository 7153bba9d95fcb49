// What the hash sees, and what it must not.
#include <set>

#include "fixtures.hpp"
#include "isostep/bench/mixed_pile.hpp"
#include "isostep/testing.hpp"

namespace isostep::test {
namespace {

TEST(Hash, TheSameBodiesCreatedInOppositeOrdersGiveTheSameRun) {
    Scene scene = bench::mixed_pile(40, 3);
    const std::vector<Hash> expected = record(scene, 300);
    std::reverse(scene.bodies.begin(), scene.bodies.end());
    EXPECT_TRUE(same_run(record(scene, 300), expected));

    World one_by_one;
    for (const BodyDef& body : scene.bodies) {
        must(one_by_one.create_body(body));
    }
    EXPECT_TRUE(same_run(record(one_by_one, 300), expected));
}

TEST(Hash, AskingForItChangesNothing) {
    const Scene scene = bench::mixed_pile(24, 2);
    World unasked = must(World::create(scene));
    step(unasked, 400);
    EXPECT_EQ(unasked.hash(), record(scene, 400).back());
}

TEST(Hash, ShufflingDerivedStateChangesNothingThroughSleepAndWaking) {
    Scene scene = bench::mixed_pile(24, 2);
    World straight = must(World::create(scene));
    World shuffled = must(World::create(scene));
    int wakings = 0;
    while (wakings < 2 && straight.tick() < 3000) {
        testing::shuffle_derived_state(shuffled, straight.tick());
        Frame frame{.tick = straight.tick() + 1};
        if (straight.awake_body_count() == 0) {
            frame.batches = {{{DestroyBody{static_cast<BodyId>(++wakings)}, cube(0, {0, 3, 0})}}};
        }
        must(straight.advance(frame));
        must(shuffled.advance(frame));
        ASSERT_EQ(shuffled.hash(), straight.hash()) << "on tick " << frame.tick;
    }
    EXPECT_EQ(wakings, 2);
}

TEST(Hash, EveryPropertyCounts) {
    const std::vector<Command> changes{
        ChangeSettings{},
        ChangeSettings{.gravity = Vec3{}},
        ChangeSettings{.can_sleep = false},
        SeatDef{},
        ApplyForce{1, {1, 0, 0}},
        ApplyTorque{1, {1, 0, 0}},
        SetVelocity{1, Vec3{-0.0F, 0, 0}},
        SetKinematicTarget{2, Position{}},
        ChangeBody{.id = 1, .name = "a"},
        ChangeBody{.id = 1, .mass = 2.0F},
        ChangeBody{.id = 1, .linear_damping = 1.0F},
        ChangeBody{.id = 1, .angular_damping = 1.0F},
        ChangeBody{.id = 1, .gravity_scale = 2.0F},
        ChangeBody{.id = 1, .bullet = true},
        ChangeBody{.id = 1, .can_sleep = false},
        ChangeBody{.id = 1, .sleep_speed = 1.0F},
        ChangeShape{.body_id = ground_id, .friction = 0.1F},
        ChangeShape{.body_id = ground_id, .restitution = 0.1F},
        ChangeShape{.body_id = ground_id, .filter = Filter{.group = 1}}};
    std::set<Hash> seen;
    for (const Command& change : changes) {
        World world = make_world(
            earth, {ground(), ball(1, {0, 9, 0}), typed(BodyType::kinematic, ball(2, {9, 9, 0}))});
        command(world, {change});
        EXPECT_TRUE(seen.insert(world.hash()).second) << "change " << seen.size();
    }
}

TEST(Hash, ItsTreeLeadsToTheBodyWithOneFlippedBit) {
    World world = make_world(earth, stack(5));
    World altered = make_world(earth, stack(5));
    step(world, 10);
    step(altered, 10);
    ASSERT_TRUE(testing::flip_bit(altered, 3, "position.x", 0).ok());
    EXPECT_NE(altered.hash(), world.hash());
    for (BodyId id = 1; id <= 5; ++id) {
        EXPECT_EQ(altered.hash(Section::bodies, {id, id}) != world.hash(Section::bodies, {id, id}),
                  id == 3);
    }
    EXPECT_EQ(altered.hash() - altered.hash(Section::bodies),
              world.hash() - world.hash(Section::bodies));
    EXPECT_EQ(world.hash(Section::contacts, {0, 2}) + world.hash(Section::contacts, {.first = 3}),
              world.hash(Section::contacts));
}

TEST(Hash, ItPrintsAsSixteenHexDigits) { EXPECT_EQ(to_hex(0xab0000000cU), "000000ab0000000c"); }

TEST(Hash, ItIsReadFromSixteenHexDigitsAlone) {
    EXPECT_EQ(from_hex("000000Ab0000000c"), 0xab0000000cU);
    for (const char* text :
         {"", "ab", "0x0000ab0000000c", "-00000ab0000000c", "0000000ab0000000c"}) {
        EXPECT_EQ(from_hex(text), std::nullopt) << text;
    }
}

}  // namespace
}  // namespace isostep::test
