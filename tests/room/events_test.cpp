// The events that a room tells thin clients of.
#include <gmock/gmock.h>

#include "room/levels.hpp"
#include "room/match.hpp"

namespace isostep::test {
namespace {

using ::testing::HasSubstr;

constexpr Tick until_asleep = 120;

ClientId join_thin(Match& match, const EventSelection& events) {
    play::Join join = spectator(play::ClientKind::thin);
    join.events = events;
    return match.join(join);
}

EventReport received_by(const Peer& peer) {
    EventReport report;
    for (const play::TickState& state : peer.all<play::TickState>()) {
        report.ticks.push_back({state.tick, state.events});
        report.omitted += state.omitted_events;
    }
    return report;
}

TEST(Events, EachThinClientGetsTheKindsThatItChose) {
    Match match;
    const ClientId all = join_thin(match, {});
    const ClientId hits = join_thin(match, {.kinds = {EventKind::hit}});
    const ClientId none = join_thin(match, {.none = true});
    match.step(until_asleep);

    const std::vector<TickEvents> landings = events_until(arena(), until_asleep, EventKind::hit);
    EXPECT_EQ(count_of(landings), 3);
    EXPECT_EQ(encoded(received_by(match[hits]).ticks), encoded(landings));
    EXPECT_EQ(encoded(received_by(match[all]).ticks), encoded(events_until(arena(), until_asleep)));
    EXPECT_EQ(count_of(received_by(match[none]).ticks) + received_by(match[none]).omitted, 0);
}

TEST(Events, ThoseBeyondAMessagesLimitAreCounted) {
    Match match;
    const ClientId client = join_thin(match, {.kinds = {EventKind::hit}, .max_events = 2});
    match.step(until_asleep);
    // The three balls land on one tick.
    EXPECT_EQ(count_of(received_by(match[client]).ticks), 2);
    EXPECT_EQ(received_by(match[client]).omitted, 1);
}

TEST(Events, ABadSelectionIsRefusedAtTheJoin) {
    Match match;
    const auto refusal = [&](const EventSelection& events) {
        return match[join_thin(match, events)].last<play::Closed>().message;
    };
    EXPECT_THAT(refusal({.kinds = {EventKind::hit, EventKind{}}}),
                HasSubstr("join.events.kinds[1]"));
    EXPECT_THAT(refusal({.kinds = {EventKind::hit}, .none = true}),
                HasSubstr("events.kinds: must"));
    EXPECT_THAT(refusal({.max_events = greatest_max_events + 1}), HasSubstr("events.max_events"));
}

}  // namespace
}  // namespace isostep::test
