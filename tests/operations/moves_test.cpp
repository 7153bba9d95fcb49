// Moving a world between two servers.
#include <future>
#include <random>

#include "operations/deployed.hpp"

namespace isostep {
namespace {

using ::testing::HasSubstr;

struct Moves : ::testing::Test {
    Moves() {
        EXPECT_TRUE(
            from.backend().create_world("arena", small_arena(), {.clock = Clock::real_time}).ok());
    }

    ScratchFolder folder;
    Deployed from{{"--data", (folder.path() / "from").string()}};
    Deployed to{{"--data", (folder.path() / "to").string()}};
};

bool owns(const Deployed& server) {
    const Result<WorldInfo> world = server.backend().world("arena");
    return world.ok() && world->hold.empty();
}

TEST_F(Moves, PlayersFollowAndTheHashesGoOn) {
    Result<Client> client = from.join();
    ASSERT_THAT(client.status(), IsOk());
    ASSERT_THAT(client->set_input({.move_x = 9000}), IsOk());
    play_to(*client, 20);
    const Outcome moved =
        run_isostep({"worlds", "move", "arena", to.address, "--server", from.address});
    ASSERT_EQ(moved.status, 0) << moved.err;

    const Tick tick = to.backend().world("arena")->tick + 20;
    while (client->session().tick() < tick) {
        const SessionEvent event = client->next_event(patience);
        ASSERT_THAT(client->session().status(), IsOk());
        ASSERT_FALSE(std::holds_alternative<event::Desynced>(event));
    }
    EXPECT_EQ(client->address(), to.address);
    EXPECT_EQ(client->session().epoch(), 1U);
    EXPECT_EQ(client->session().joined().seat_id, 1U);
    EXPECT_EQ(*to.backend().hash_at("arena", client->session().tick()), client->session().hash());
    EXPECT_FALSE(owns(from));
    EXPECT_EQ(from.join()->address(), to.address) << "a latecomer is sent on";
}

TEST_F(Moves, ARepeatedCreateAfterAMoveMakesNoSecondWorld) {
    const auto create = [&] { return from.backend().create_world("twice", {}, {}, {}, "once"); };
    ASSERT_THAT(create().status(), IsOk());
    ASSERT_THAT(from.backend().move_world("twice", {to.address}).status(), IsOk());
    EXPECT_THAT(create().status().to_string(), HasSubstr("has moved to " + to.address));
    EXPECT_FALSE(from.backend().world("twice").ok());
}

TEST_F(Moves, AnAddressThatNoClientCouldUseIsRefused) {
    const MoveTarget target{.address = to.address, .public_address = " " + to.address};
    EXPECT_THAT(from.backend().move_world("arena", target).status().to_string(),
                HasSubstr("public_address: must be HOST:PORT"));
}

TEST_F(Moves, ATargetThatRefusesLeavesTheWorldRunning) {
    ASSERT_TRUE(to.backend().create_world("arena", {}).ok());
    EXPECT_THAT(from.backend().move_world("arena", {to.address}).status().to_string(),
                HasSubstr("already"));
    EXPECT_EQ(to.backend().world("arena")->body_count, 0U);
    await_that([&, tick = from.backend().world("arena")->tick] {
        return from.backend().world("arena")->tick > tick;
    });
}

TEST_F(Moves, AKillOfEitherServerHalfWayNeverLeavesTwoOwnersAndTheSameCallThenCompletesIt) {
    std::mt19937 random(1);
    Deployed* sender = &from;
    Deployed* receiver = &to;
    for (int round = 0; round < 12; ++round, std::swap(sender, receiver)) {
        const auto move = [&] {
            return sender->backend().move_world("arena", {receiver->address}).status();
        };
        auto first_try = std::async(std::launch::async, move);
        first_try.wait_for(std::chrono::microseconds(random() % 15'000));
        Deployed& victim = round % 4 < 2 ? *sender : *receiver;
        victim.stop(SIGKILL);
        first_try.wait();
        victim.start();
        ASSERT_FALSE(owns(*sender) && owns(*receiver)) << round;
        if (sender->backend().world("arena").ok()) {
            if (owns(*receiver)) {
                EXPECT_EQ(sender->join({.spectator = true})->address(), receiver->address);
            }
            ASSERT_THAT(move(), IsOk()) << round;
        }
        ASSERT_TRUE(owns(*receiver) && !owns(*sender)) << round;
        EXPECT_EQ(receiver->backend().world("arena")->state, WorldState::running);
    }
}

}  // namespace
}  // namespace isostep
