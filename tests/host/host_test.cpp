// Worlds on real threads and timers. These are the tests that ThreadSanitizer is for.
#include "isostep/host/host.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <condition_variable>
#include <future>
#include <map>
#include <thread>

#include "room/match.hpp"

namespace isostep::test {
namespace {

using namespace service;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// A reply to wait for.
template <class T>
class Awaited {
public:
    [[nodiscard]] Reply<T> reply() const {
        return Reply<T>(
            [promise = promise_](Result<T> result) { promise->set_value(std::move(result)); });
    }
    Result<T> get() { return future_.get(); }

private:
    using Promise = std::promise<Result<T>>;
    std::shared_ptr<Promise> promise_ = std::make_shared<Promise>();
    std::future<Result<T>> future_ = promise_->get_future();
};

/// A client whose messages are queued for the test's thread.
class QueueLink final : public PlayLink {
public:
    Status send(const Packet& packet) override {
        if (full) {
            return {Code::resource_exhausted, "", "full"};
        }
        push(*play::decode_response(packet.joined()));
        return {};
    }
    void close(const play::Closed& closed) override { push({closed}); }
    void request_handled(play::Path /*path*/) override {}

    void read_one() {
        std::unique_lock lock(mutex_);
        arrived_.wait(lock, [this] { return !queue_.empty(); });
        const play::Response response = std::move(queue_.front());
        queue_.pop_front();
        lock.unlock();
        peer.take(response);
    }

    void read_to_tick(Tick tick) {
        while (!peer.closed() && (!peer.loaded() || peer.world().tick() < tick)) {
            read_one();
        }
    }

    play::Closed read_to_end() {
        while (!peer.closed()) {
            read_one();
        }
        return peer.last<play::Closed>();
    }

    Peer peer;
    std::atomic<bool> full = false;
    ClientId id = 0;

private:
    void push(play::Response response) {
        const std::lock_guard lock(mutex_);
        queue_.push_back(std::move(response));
        arrived_.notify_one();
    }

    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<play::Response> queue_;
};

class HostTest : public ::testing::Test {
protected:
    using WorldPtr = std::shared_ptr<HostedWorld>;
    static constexpr Tick endless = Tick{1} << 40U;

    static Scene fast_arena() {
        Scene scene = arena();
        scene.settings.tick_rate = 500;
        return scene;
    }

    WorldPtr add(const std::string& id, const ClockOptions& clock = {}) {
        EXPECT_TRUE(
            host.add(id, {.world = *World::create(fast_arena(), host.execution()), .clock = clock})
                .ok());
        return *host.find(id);
    }

    std::shared_ptr<QueueLink> join(const WorldPtr& world, const play::Join& request) {
        auto link = std::make_shared<QueueLink>();
        link->id = host.next_client_id();
        world->admit(link->id, {.join = request}, link);
        return link;
    }

    Awaited<StepReport> step(const WorldPtr& world, Tick ticks) {
        Awaited<StepReport> done;
        world->step({.ticks = ticks}, cancelled, done.reply());
        return done;
    }

    std::shared_ptr<std::atomic<bool>> cancelled = std::make_shared<std::atomic<bool>>(false);
    Host host{{.workers = 3, .limits = {.max_worlds = 40, .max_ticks_per_step = endless}}};
};

TEST_F(HostTest, ManyWorldsSteppedAtOnceEachEqualOneSteppedAlone) {
    std::vector<Awaited<StepReport>> steps;
    for (Tick n = 0; n < 40; ++n) {
        const WorldPtr world = add("w" + std::to_string(n));
        step(world, n);
        steps.push_back(step(world, 20));
    }
    World expected = world_after(fast_arena(), 20);
    for (Awaited<StepReport>& each : steps) {
        EXPECT_EQ(each.get()->hash, expected.hash());
        expected.step();
    }
    EXPECT_THAT(host.add("more", {}).status().message, HasSubstr("max_worlds is 40"));
    EXPECT_EQ(host.add("w0", {}).status().code, Code::already_exists);
}

TEST_F(HostTest, ItIsFullWhileOverATwentiethOfItsTicksAreLate) {
    host.tend(steady_now());
    for (const std::uint64_t late : {50, 51, 0}) {
        host.meters().short_ticks += 1000;
        host.meters().delayed_ticks += late;
        host.tend(steady_now());
        EXPECT_EQ(host.check_has_room().code, late > 50 ? Code::resource_exhausted : Code::ok);
    }
}

TEST_F(HostTest, DeadlinesAreSpreadEvenlyOverEightMomentsOfThePeriod) {
    std::map<double, int> worlds_at;
    for (int n = 0; n < 24; ++n) {
        Awaited<double> phase;
        add("w" + std::to_string(n))->submit({[reply = phase.reply()](Room& room) {
            reply(room.clock().options().phase);
        }});
        ++worlds_at[*phase.get()];
    }
    for (int eighth = 0; eighth < 8; ++eighth) {
        EXPECT_EQ(worlds_at[eighth / 8.0], 3);
    }
}

TEST_F(HostTest, PlayersOnTheirOwnThreadsPlayAStrictWorldWithEveryInputInItsFrame) {
    const WorldPtr world = add("arena", {Clock::strict, std::chrono::minutes(5)});
    const auto play = [&](SeatId seat) {
        const auto link = join(world, player(seat));
        link->read_to_tick(0);
        Peer& peer = link->peer;
        // Frames sealed before this player had a seat may follow the snapshot.
        link->read_to_tick(peer.last<play::Joined>().tick);
        for (std::int32_t n = 1; n <= 60; ++n) {
            const Tick next = peer.world().tick() + 1;
            world->receive(link->id,
                           {.inputs = {{1, next, {.move_x = n}}}, .hash_reports = {peer.report()}},
                           link);
            link->read_to_tick(next);
            EXPECT_EQ(peer.world().seats()[seat - 1].input.move_x, n);
        }
        EXPECT_THAT(peer.mismatches(), IsEmpty());
        world->drop(link->id, play::CloseReason::left, {});
        link->read_to_end();
    };
    std::thread first(play, 1);
    std::thread second(play, 2);
    play(3);
    first.join();
    second.join();
    EXPECT_EQ(world->summary().desync_count, 0);
    EXPECT_EQ(world->summary().player_count, 0);
}

TEST(Scheduler, TurnsRunWhileSlowWorkHoldsAsManyThreadsAsThereAreWorkers) {
    std::promise<void> turned;
    std::promise<void> holding;
    std::promise<std::future_status> outcome;
    Scheduler scheduler(1);
    scheduler.run_aside(Lane::calls, [&, turn = turned.get_future().share()] {
        holding.set_value();
        outcome.set_value(turn.wait_for(std::chrono::minutes(1)));
    });
    holding.get_future().wait();
    scheduler.run_by(steady_now(), [&] { turned.set_value(); });
    EXPECT_EQ(outcome.get_future().get(), std::future_status::ready);
}

TEST_F(HostTest, QueriesAndSnapshotsSeeWholeTicksWhileAnEndlessStepRuns) {
    const WorldPtr world = add("arena");
    Awaited<StepReport> running = step(world, endless);
    const auto query = [&] {
        for (int i = 0; i < 50; ++i) {
            const Status status = world->read([](const World* seen, const AuditLog& audit) {
                EXPECT_EQ(seen->hash(), audit.last_hash());
                return seen->cast_ray({{2, 9, 0}, {0, -20, 0}}).status();
            });
            EXPECT_TRUE(status.ok());
        }
    };
    std::thread other(query);
    query();
    for (int i = 0; i < 5; ++i) {
        Awaited<WorldCopy> copy;
        world->copy(copy.reply());
        const Capture capture = copy.get()->capture;
        EXPECT_EQ(World::from_snapshot(capture.save->snapshot())->hash(), capture.hash);
    }
    other.join();
    *cancelled = true;
    EXPECT_EQ(running.get().status().code, Code::aborted);
}

TEST_F(HostTest, AWorldTicksOnWhileACopyOfItIsRead) {
    const WorldPtr world = add("arena", {Clock::real_time});
    const auto link = join(world, spectator());
    Awaited<int> done;
    const auto read_for_long = [&](const WorldCopy& copy) {
        const auto mirrored = world->mirror().at(copy.capture);
        link->read_to_tick(copy.capture.tick + 10);
        EXPECT_EQ(mirrored->hash(), copy.capture.hash);
        done.reply()(0);
        return Status{};
    };
    host.run_on_copy(*world, Lane::queries, read_for_long, done.reply());
    EXPECT_TRUE(done.get().ok());
}

TEST_F(HostTest, ReadersOnManyThreadsEachSeeTheTickOfTheirOwnCopy) {
    const WorldPtr world = add("arena");
    step(world, endless);
    const auto read = [&] {
        for (int i = 0; i < 20; ++i) {
            Awaited<WorldCopy> copy;
            world->copy(copy.reply());
            const Capture capture = copy.get()->capture;
            const auto mirrored = world->mirror().at(capture);
            EXPECT_EQ(mirrored->tick(), capture.tick);
            EXPECT_EQ(mirrored->hash(), capture.hash);
        }
    };
    std::thread first(read);
    std::thread second(read);
    read();
    first.join();
    second.join();
}

TEST_F(HostTest, EndlessStepsOnEveryWorkerDoNotStopARealTimeWorld) {
    for (int n = 0; n < 6; ++n) {
        step(add("busy" + std::to_string(n)), endless);
    }
    const auto link = join(add("arena", {Clock::real_time}), spectator());
    link->read_to_tick(30);
    EXPECT_FALSE(link->peer.closed());
    EXPECT_THAT(link->peer.mismatches(), IsEmpty());
}

TEST_F(HostTest, ARunningWorldAnswersABatchAfterItsTick) {
    const WorldPtr world = add("arena", {Clock::real_time});
    Awaited<Applied> good;
    Awaited<Applied> bad;
    world->apply(checked({DestroyBody{55}}), bad.reply());
    world->apply(checked({ball(0, {0, 9, 0})}), good.reply());
    const Applied applied = *good.get();
    EXPECT_FALSE(applied.queued);
    EXPECT_THAT(applied.created_ids, ElementsAre(floor_id + 1));
    EXPECT_GE(world->summary().tick, applied.tick);
    EXPECT_EQ(bad.get().status().code, Code::not_found);
    EXPECT_EQ(step(world, 1).get().status().code, Code::failed_precondition);
}

TEST_F(HostTest, APauseAnswersABatchThatWaitedAndAStepAppliesIt) {
    const WorldPtr world = add("arena", {Clock::strict, std::chrono::minutes(5), true});
    join(world, player());
    world->resume(Awaited<WorldSummary>().reply());
    Awaited<Applied> applied;
    world->apply(checked({DestroyBody{2}}), applied.reply());
    world->pause(Awaited<WorldSummary>().reply());
    EXPECT_TRUE(applied.get()->queued);
    const StepReport report = *step(world, 1).get();
    ASSERT_EQ(report.batches.size(), 1);
    EXPECT_TRUE(report.batches[0].result.ok());
}

TEST_F(HostTest, AWorldThatIsBeingSteppedCannotBeResumed) {
    const WorldPtr world = add("arena", {.kind = Clock::real_time, .paused = true});
    step(world, endless);
    Awaited<WorldSummary> resumed;
    world->resume(resumed.reply());
    EXPECT_EQ(resumed.get().status().code, Code::failed_precondition);
}

TEST_F(HostTest, AClientThatCannotTakeMoreIsDroppedAndTheOtherPlaysOn) {
    const WorldPtr world = add("arena", {Clock::real_time});
    const auto slow = join(world, player(1));
    const auto other = join(world, player(2));
    slow->full = true;
    const play::Closed closed = slow->read_to_end();
    EXPECT_EQ(closed.reason, play::CloseReason::too_slow);
    other->read_to_tick(closed.last_tick + 5);
    EXPECT_FALSE(other->peer.world().seats()[0].occupied);
    EXPECT_THAT(other->peer.mismatches(), IsEmpty());
}

TEST_F(HostTest, AWorldThatThrowsStopsAloneAndSaysWhyAndWhen) {
    const WorldPtr failing = add("failing", {Clock::real_time});
    const auto victim = join(failing, player());
    const auto bystander = join(add("sound", {Clock::real_time}), player());
    victim->read_to_tick(3);
    failing->submit({[](Room&) { throw std::runtime_error("out of cheese"); }});

    const play::Closed closed = victim->read_to_end();
    EXPECT_EQ(closed.reason, play::CloseReason::world_failed);
    EXPECT_THAT(closed.message, HasSubstr("out of cheese"));
    EXPECT_EQ(closed.last_tick, victim->peer.world().tick());
    EXPECT_EQ(failing->summary().state, WorldState::failed);
    EXPECT_EQ(step(failing, 1).get().status().code, Code::internal);
    EXPECT_EQ(join(failing, player())->read_to_end().reason, play::CloseReason::world_failed);
    const Status audited = failing->read([&](const World* world, const AuditLog& audit) {
        EXPECT_EQ(world, nullptr);
        return audit.hash_at(closed.last_tick).status();
    });
    EXPECT_TRUE(audited.ok());

    bystander->read_to_tick((*host.find("sound"))->summary().tick + 10);
    EXPECT_FALSE(bystander->peer.closed());
    Awaited<WorldSummary> destroyed;
    ASSERT_TRUE(host.destroy("failing", destroyed.reply()).ok());
    EXPECT_TRUE(destroyed.get().ok());
}

TEST_F(HostTest, DestroyingAWorldEndsItsStepsTellsItsClientsAndFreesIt) {
    WorldPtr world = add("arena");
    const auto link = join(world, spectator());
    link->read_to_tick(0);
    Awaited<StepReport> running = step(world, endless);
    Awaited<StepReport> waiting = step(world, 1);
    ASSERT_TRUE(host.destroy("arena", Awaited<WorldSummary>().reply()).ok());
    EXPECT_EQ(host.find("arena").status().code, Code::not_found);
    EXPECT_EQ(running.get().status().code, Code::not_found);
    EXPECT_EQ(waiting.get().status().code, Code::not_found);
    EXPECT_EQ(link->read_to_end().reason, play::CloseReason::world_destroyed);

    const std::weak_ptr<HostedWorld> weak = std::exchange(world, nullptr);
    while (!weak.expired()) {
        std::this_thread::yield();
    }
}

TEST_F(HostTest, StoppingTellsEveryClientAndTakesNoMoreWorlds) {
    const auto link = join(add("arena", {Clock::real_time}), player());
    EXPECT_TRUE(host.stop().ok());
    EXPECT_EQ(link->read_to_end().reason, play::CloseReason::server_stopping);
    EXPECT_EQ(host.add("late", {}).status().code, Code::unavailable);
}

TEST(HostWork, CookingAndQueriesThatFillTheirLanesHoldUpNoCall) {
    std::promise<void> release;
    Host host({.workers = 1});
    const auto hold = [released = release.get_future().share()] {
        released.wait();
        return Status{};
    };
    host.run(Lane::building, hold, Awaited<int>().reply());
    host.run(Lane::queries, hold, Awaited<int>().reply());
    Awaited<int> call;
    host.run(Lane::calls, [] { return Status{Code::aborted, "", "ran"}; }, call.reply());
    EXPECT_EQ(call.get().status().message, "ran");
    release.set_value();
}

TEST(HostWork, BeyondTheLimitIsRefusedAndAnExceptionIsAnError) {
    std::promise<void> release;
    Host host({.workers = 1, .limits = {.max_waiting_calls = 1}});
    Awaited<int> first;
    Awaited<int> second;
    host.run(
        Lane::calls,
        [&]() -> Status {
            release.get_future().wait();
            throw std::runtime_error("broken");
        },
        first.reply());
    host.run(Lane::calls, [] { return Status{}; }, second.reply());
    EXPECT_THAT(second.get().status().message, HasSubstr("max_waiting_calls is 1"));
    release.set_value();
    EXPECT_EQ(first.get().status().message, "broken");
}

}  // namespace
}  // namespace isostep::test
