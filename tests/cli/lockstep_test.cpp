// Whole matches, with the server and each client in a process of its own.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "cli/process.hpp"
#include "isostep/backend.hpp"
#include "isostep/scene_file.hpp"

namespace isostep {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

/// A server with the example arena, under a paused strict clock that is faster than a game's.
struct Arena {
    Arena() {
        Scene scene = SceneFile::read(ISOSTEP_SCENES "/arena.json")->scene();
        scene.settings.tick_rate = 360;
        const WorldClock clock{
            .clock = Clock::strict, .strict_timeout_ms = 300'000, .paused = true};
        EXPECT_EQ(backend.create_world("arena", scene, clock).status().to_string(), "ok");
    }

    [[nodiscard]] std::string hash_at(Tick tick) const {
        return to_hex(*backend.hash_at("arena", tick));
    }

    ServerProcess server;
    Backend backend{server.address};
};

TEST(Load, PlaysItsOwnWorldsOverEitherTransport) {
    const ServerProcess server;
    for (const char* transport : {"udp", "grpc"}) {
        const Outcome outcome =
            Process({ISOSTEP_PROGRAM, "load", "--server", server.address, "--players", "10",
                     "--seconds", "1", "--bodies", "4", "--transport", transport, "--rtt-ms", "40",
                     "--loss", "0.02", "--json"})
                .finish();
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        const auto report = nlohmann::json::parse(outcome.out);
        EXPECT_EQ(report.at("desyncs"), 0);
        EXPECT_EQ(report.at("udp_players") > 0, transport == std::string("udp"));
        for (const char* figure : {"inputs", "rollbacks", "p99_ms", "bytes_per_second"}) {
            EXPECT_GT(report.at(figure), 0) << figure;
        }
        EXPECT_LT(report.at("late_input_share"), 1);
    }
}

TEST(Load, DestroysItsWorldsWhenStoppedAndFailsWhenItsServerIsKilled) {
    const ServerProcess server;
    const Backend backend(server.address);
    for (const bool kills_server : {false, true}) {
        Process load({ISOSTEP_PROGRAM, "load", "--server", server.address, "--players", "2",
                      "--seconds", kills_server ? "2" : "600"});
        while (backend.worlds()->empty() || backend.worlds()->front().tick == 0) {
        }
        kills_server ? server.process.signal(SIGKILL) : load.signal(SIGINT);
        EXPECT_EQ(load.finish().status, 3);
        EXPECT_TRUE(kills_server || backend.worlds()->empty());
    }
}

TEST(Lockstep, ThreeProcessesPlay3600TicksWithNoFalseAlarmAndThenOneBitIsReportedAtItsTick) {
    const Arena arena;
    const std::string& address = arena.server.address;
    Process steady({ISOSTEP_BOT, address, "arena", "3800"});
    EXPECT_EQ(steady.await_line("joined "), "0 seat 1");
    Process faulty({ISOSTEP_BOT, address, "arena", "3800", "3650"});
    EXPECT_EQ(faulty.await_line("joined "), "0 seat 2");
    ASSERT_TRUE(arena.backend.resume_world("arena").ok());

    steady.await_line("tick 500 ");
    Process late({ISOSTEP_BOT, address, "arena", "3800"});
    const Tick joined_at = std::stoull(late.await_line("joined "));
    EXPECT_GE(joined_at, 500U);

    const std::array outcomes{steady.finish(), faulty.finish(), late.finish()};
    for (const Outcome& outcome : outcomes) {
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(outcome.out, HasSubstr("\ntick 3600 " + arena.hash_at(3600) + "\n"));
        EXPECT_THAT(outcome.out, HasSubstr("\nleft 3800 " + arena.hash_at(3800) + " inputs "));
    }
    EXPECT_THAT(outcomes[0].out, AllOf(HasSubstr(" inputs 3800\n"), Not(HasSubstr("desynced"))));
    EXPECT_THAT(outcomes[2].out, Not(HasSubstr("desynced")));
    EXPECT_THAT(outcomes[1].out,
                AllOf(HasSubstr("\nflipped 3650 ok\ndesynced 3650\nconfirmed 3650\n"),
                      HasSubstr("\nreloaded 365"),
                      HasSubstr("\naudited 3650: the state was changed between ticks, outside "
                                "advance; position.x of body")));

    const std::vector<DesyncReport> audit = *arena.backend.desyncs("arena");
    ASSERT_EQ(audit.size(), 1U);
    EXPECT_EQ(audit[0].seat_id, 2U);
    EXPECT_EQ(audit[0].tick, 3650U);
    EXPECT_EQ(audit[0].last_agreed_tick, 3649U);
    EXPECT_EQ(audit[0].server_hash, arena.hash_at(3650));
}

TEST(Lockstep, AClientLearnsThatItsServerWasKilled) {
    const Arena arena;
    Process bot({ISOSTEP_BOT, arena.server.address, "arena", "1000000"});
    ASSERT_TRUE(arena.backend.resume_world("arena").ok());
    bot.await_line("tick ");
    arena.server.process.signal(SIGKILL);
    const Outcome outcome = bot.finish();
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.err, HasSubstr(arena.server.address + " is unavailable"));
}

TEST(Examples, JoiningAMatchEndsOnTheServersHash) {
    const Arena arena;
    ASSERT_TRUE(arena.backend.resume_world("arena").ok());
    const Outcome outcome = Process({ISOSTEP_JOIN_MATCH, arena.server.address}).finish();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    ASSERT_THAT(outcome.out, StartsWith("tick "));
    EXPECT_THAT(outcome.out, HasSubstr(arena.hash_at(std::stoull(outcome.out.substr(5)))));
}

}  // namespace
}  // namespace isostep
