// When ticks are sealed. The worlds tick 100 times a second, so the first deadline is at 10 ms.
#include <gmock/gmock.h>

#include "room/match.hpp"

namespace isostep::test {
namespace {

using namespace std::chrono_literals;
using play::ClockNotice;
using ::testing::IsEmpty;

Match match_with(const service::ClockOptions& clock, const ServiceLimits& limits = {}) {
    Scene scene = arena();
    scene.settings.tick_rate = 100;
    return Match(scene, clock, limits);
}

TEST(ManualClock, NeverTicksAndCannotBeResumed) {
    Match match = match_with({.kind = Clock::manual, .paused = true});
    match.wait(1h);
    EXPECT_EQ(match.tick(), 0);
    EXPECT_FALSE(match.room.clock().paused());
    EXPECT_EQ(match.room.resume(match.now).code, Code::failed_precondition);
}

TEST(RealTimeClock, TicksAtItsRateWhoeverIsMissing) {
    Match match = match_with({Clock::real_time});
    match.join(player());
    match.wait(999ms);
    EXPECT_EQ(match.tick(), 99);
    match.wait(1ms);
    EXPECT_EQ(match.tick(), 100);
}

TEST(RealTimeClock, CatchesUpOnAShortDelayInSilence) {
    Match match = match_with({Clock::real_time});
    const ClientId client = match.join(spectator());
    match.now = 200ms;
    match.wait(0ms);
    EXPECT_EQ(match.tick(), 20);
    EXPECT_THAT(match[client].all<ClockNotice>(), IsEmpty());
}

TEST(RealTimeClock, FarBehindMovesItsScheduleKeepsItsPhaseAndSaysSo) {
    Match match = match_with({.kind = Clock::real_time, .phase = 0.5});
    const ClientId client = match.join(spectator());
    EXPECT_EQ(match.room.clock().deadline(), 15ms);
    match.now = 5017ms;
    match.wait(0ms);
    EXPECT_EQ(match.tick(), 1);
    EXPECT_EQ(match[client].last<ClockNotice>().slipped_ms, 5000);
    EXPECT_EQ(match.room.clock().deadline(), 5025ms);
}

TEST(RealTimeClock, OwesNoTicksForAPause) {
    Match match = match_with({Clock::real_time});
    const ClientId client = match.join(spectator());
    match.wait(50ms);
    match.room.pause();
    match.room.pause();
    match.wait(100ms);
    EXPECT_TRUE(match[client].last<ClockNotice>().paused);
    ASSERT_TRUE(match.room.resume(match.now).ok());
    match.wait(9ms);
    EXPECT_EQ(match.tick(), 5);
    match.wait(1ms);
    EXPECT_EQ(match.tick(), 6);
    EXPECT_FALSE(match[client].last<ClockNotice>().paused);
    EXPECT_EQ(match[client].all<ClockNotice>().size(), 2);
}

TEST(StrictClock, WaitsForEveryPlayerButNotForSpectators) {
    Match match = match_with({Clock::strict});
    const ClientId quick = match.join(player());
    const ClientId slow = match.join(player());
    match.join(spectator());
    match.send_input(quick, 1, 5);
    match.wait(900ms);
    EXPECT_EQ(match.tick(), 0);
    match.send_input(slow, 1, 6);
    match.wait(0ms);
    EXPECT_EQ(match.tick(), 1);
    EXPECT_EQ(match[quick].last_frame().inputs.size(), 2);
}

TEST(StrictClock, RunsNoFasterThanItsRateEvenAfterAWait) {
    Match match = match_with({Clock::strict});
    const ClientId client = match.join(player());
    match.wait(200ms);
    // Addressing a tick also says that no input is coming for those before it.
    match.send_input(client, 100, 1);
    match.wait(50ms);
    EXPECT_EQ(match.tick(), 6);
}

TEST(StrictClock, GivesUpAtTheTimeout) {
    Match match = match_with({Clock::strict, 300ms});
    const ClientId client = match.join(player());
    match.wait(309ms);
    EXPECT_EQ(match.tick(), 0);
    match.wait(1ms);
    EXPECT_EQ(match.tick(), 1);
    EXPECT_THAT(match[client].last_frame().inputs, IsEmpty());
}

TEST(StrictClock, StopsWaitingForAPlayerWhoLeaves) {
    Match match = match_with({Clock::strict});
    const ClientId client = match.join(player());
    match.wait(100ms);
    match.leave(client);
    match.wait(0ms);
    EXPECT_EQ(match.tick(), 1);
}

TEST(StrictClock, TimePausedDoesNotCountAgainstASeat) {
    Match match = match_with({Clock::strict, 300ms});
    match.join(player());
    match.wait(300ms);
    match.room.pause();
    match.wait(1h);
    ASSERT_TRUE(match.room.resume(match.now).ok());
    match.wait(309ms);
    EXPECT_EQ(match.tick(), 0);
    match.wait(1ms);
    EXPECT_EQ(match.tick(), 1);
}

TEST(StrictClock, TimeThatTheServerStalledDoesNotCountAgainstASeat) {
    for (const auto stall_begins : {5ms, 100ms}) {
        Match match = match_with({Clock::strict, 300ms});
        match.join(player());
        match.wait(stall_begins);
        match.now = 1min;
        match.wait(299ms);
        EXPECT_EQ(match.tick(), 0);
        match.wait(1ms);
        EXPECT_EQ(match.tick(), 1);
    }
}

TEST(StrictClock, DropsAPlayerWhoHasHungSoThatTheOthersPlayAtFullRate) {
    Match match = match_with({Clock::strict, 1s}, {.max_stall_ms = 3000});
    const ClientId hung = match.join(player());
    const ClientId lagging = match.join(player());
    for (int i = 0; i < 5; ++i) {
        match.wait(1010ms);
        match.send_input(lagging, match.tick(), 1);
    }
    EXPECT_EQ(match[hung].last<play::Closed>().reason, play::CloseReason::too_slow);
    EXPECT_FALSE(match[lagging].closed());

    const Tick before = match.tick();
    match.send_input(lagging, before + 200, 1);
    match.wait(1s);
    EXPECT_EQ(match.tick(), before + 100);
}

TEST(StrictClock, DropsAPlayerWhoOnlyRepeatsASealedTick) {
    Match match = match_with({Clock::strict, 1s}, {.max_stall_ms = 3000});
    const ClientId stuck = match.join(player());
    for (int i = 0; i < 6; ++i) {
        match.send_input(stuck, 1, 1);
        match.wait(1010ms);
    }
    EXPECT_EQ(match[stuck].last<play::Closed>().reason, play::CloseReason::too_slow);
}

TEST(RealTimeClock, DropsThoseWhoHaveStoppedReadingAndKeepsTheRest) {
    Match match = match_with({Clock::real_time}, {.max_idle_ms = 1000});
    const ClientId mute = match.join(player());
    const ClientId reporting = match.join(player());
    const ClientId steering = match.join(player());
    const ClientId stuck = match.join(spectator());
    const ClientId watching = match.join(spectator());
    const play::HashReport first = match[stuck].report();
    for (int i = 0; i < 6; ++i) {
        match.send(stuck, {.hash_reports = {first}});
        match.report(reporting);
        match.send_input(steering, 0, 1);
        match.wait(500ms);
    }
    for (const ClientId dropped : {mute, stuck}) {
        EXPECT_EQ(match[dropped].last<play::Closed>().reason, play::CloseReason::too_slow);
    }
    for (const ClientId kept : {reporting, steering, watching}) {
        EXPECT_FALSE(match[kept].closed());
    }
}

}  // namespace
}  // namespace isostep::test
