// Events and profiles, in step replies and on the watch stream.
#include "room/levels.hpp"
#include "service/served.hpp"

namespace isostep::test {
namespace {

using ::testing::ElementsAre;

constexpr Tick until_asleep = 120;

template <class Response>
std::vector<TickEvents> events_in(const Response& response) {
    std::vector<TickEvents> all;
    for (const v1::TickEvents& tick : response.tick_events()) {
        all.push_back(*wire::decode<TickEvents>(tick.SerializeAsString()));
    }
    return all;
}

/// All that a watcher of the arena is sent until `act` has been done and the world destroyed.
template <class Act>
std::vector<v1::WatchWorldResponse> watch(Served& served, v1::WatchWorldRequest request,
                                          const Act& act) {
    request.set_world_id("arena");
    grpc::ClientContext context;
    const auto reader = Worlds(served.channel).WatchWorld(&context, request);
    std::vector<v1::WatchWorldResponse> seen(1);
    EXPECT_TRUE(reader->Read(seen.data()));
    act();
    served.call(&Worlds::DestroyWorld, Served::about<v1::DestroyWorldRequest>());
    for (v1::WatchWorldResponse message; reader->Read(&message);) {
        seen.push_back(message);
    }
    EXPECT_EQ(reader->Finish().error_code(), grpc::StatusCode::NOT_FOUND);
    return seen;
}

TEST(Events, OfAStepAndOfAWatcherThatSkipsTicksAreThoseOfTheEngineAlone) {
    const std::vector<std::string> expected = encoded(events_until(arena(), until_asleep));
    ASSERT_GE(expected.size(), 2);
    for (const std::uint32_t interval_ticks : {1, 7, 1000}) {
        Served served;
        served.create();
        v1::WatchWorldRequest request;
        request.set_interval_ticks(interval_ticks);
        const auto step = [&] {
            EXPECT_EQ(encoded(events_in(served.step(until_asleep).response)), expected);
        };
        std::vector<TickEvents> watched;
        for (const v1::WatchWorldResponse& message : watch(served, request, step)) {
            const std::vector<TickEvents> more = events_in(message);
            watched.insert(watched.end(), more.begin(), more.end());
        }
        EXPECT_EQ(encoded(watched), expected) << interval_ticks;
    }
}

TEST(Events, UnsentAtAResetComeUnderTheirOwnEpoch) {
    Served served;
    served.create();
    auto reset = Served::about<v1::StepWorldRequest>();
    reset.set_reset_snapshot(served.snapshot());
    v1::WatchWorldRequest request;
    request.set_interval_ticks(1000);
    request.mutable_events()->add_kinds(v1::EVENT_KIND_HIT);
    request.mutable_events()->set_max_events(2);
    const auto seen = watch(served, request, [&] {
        served.step(until_asleep);
        served.call(&Worlds::StepWorld, reset);
    });
    ASSERT_EQ(seen.size(), 3);
    EXPECT_EQ(seen[1].world().epoch(), 1);
    EXPECT_EQ(seen[1].world().tick(), until_asleep);
    EXPECT_EQ(count_of(events_in(seen[1])), 2);
    EXPECT_EQ(seen[1].omitted_events(), 1);
    EXPECT_EQ(seen[2].world().epoch(), 2);
}

TEST(Events, TheWorldsOfABatchShareTheDefaultLimit) {
    Served served;
    v1::BatchStepWorldsRequest request;
    for (std::uint32_t n = 0; n < default_max_events / 2; ++n) {
        v1::StepWorldRequest& each = *request.add_requests();
        each.set_world_id("w" + std::to_string(n));
        if (n < 3) {
            served.create(arena(), v1::CLOCK_MANUAL, each.world_id());
            each.set_ticks(until_asleep);
        }
    }
    request.mutable_requests(1)->mutable_events()->set_max_events(1000);
    request.mutable_requests(2)->mutable_events()->set_none(true);
    const auto answer = served.call(&Worlds::BatchStepWorlds, request);

    const std::size_t total = count_of(events_until(arena(), until_asleep));
    std::vector<std::pair<std::size_t, std::uint64_t>> counts;
    for (const int n : {0, 1, 2}) {
        const v1::StepWorldResponse& response = answer->results(n).response();
        counts.emplace_back(count_of(events_in(response)), response.omitted_events());
    }
    using ::testing::Pair;
    EXPECT_THAT(counts, ElementsAre(Pair(2, total - 2), Pair(total, 0), Pair(0, 0)));
}

TEST(Events, ABadSelectionIsNamed) {
    Served served;
    served.create();
    auto request = Served::about<v1::StepWorldRequest>();
    request.mutable_events()->add_kinds(static_cast<v1::EventKind>(99));
    EXPECT_TRUE(fails(served.call(&Worlds::StepWorld, request).status,
                      grpc::StatusCode::INVALID_ARGUMENT, "events.kinds[0]"));
    request.mutable_joints()->set_all(true);
    request.mutable_joints()->add_ids(1);
    EXPECT_TRUE(fails(served.call(&Worlds::StepWorld, request).status,
                      grpc::StatusCode::INVALID_ARGUMENT, "joints.ids"));
}

TEST(Profiles, OfATickAreTheSameInEveryCallThatGivesOne) {
    Served served;
    served.create();
    v1::WatchWorldRequest watching;
    watching.set_include_profile(true);
    std::string profile;
    const auto seen = watch(served, watching, [&] {
        EXPECT_FALSE(served.step(1)->has_profile());
        auto request = Served::about<v1::StepWorldRequest>();
        request.set_include_profile(true);
        const auto stepped = served.call(&Worlds::StepWorld, request);
        EXPECT_EQ(stepped->profile().counters().awake_bodies(), 3);
        EXPECT_GT(stepped->profile().times().total_ns(), 0);
        profile = stepped->profile().SerializeAsString();
        const auto got = served.call(&Worlds::GetWorld, Served::about<v1::GetWorldRequest>());
        EXPECT_EQ(got->profile().SerializeAsString(), profile);
    });
    EXPECT_EQ(seen.back().profile().SerializeAsString(), profile);
}

}  // namespace
}  // namespace isostep::test
