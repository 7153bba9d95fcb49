// The host's parts, each alone.
#include <gmock/gmock.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <future>
#include <shared_mutex>
#include <thread>

#include "isostep/host/backlog.hpp"
#include "isostep/host/cpu_quota.hpp"
#include "isostep/host/host.hpp"

namespace isostep::service {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(StepLock, AWaitingStepBlocksNewReaders) {
    StepLock lock;
    lock.lock_shared();
    ASSERT_TRUE(lock.try_lock_shared());
    lock.unlock_shared();

    std::atomic<bool> stepped = false;
    std::thread writer([&] {
        const std::lock_guard guard(lock);
        stepped = true;
    });
    // Only a reader holds the lock, so this ends only if a waiting writer keeps readers out.
    while (lock.try_lock_shared()) {
        lock.unlock_shared();
        std::this_thread::yield();
    }
    EXPECT_FALSE(stepped);
    lock.unlock_shared();
    writer.join();
    EXPECT_TRUE(stepped);
}

TEST(StepLock, ReadersGetInBetweenUnbrokenStepsAndNeverDuringOne) {
    StepLock lock;
    std::uint64_t begun = 0;
    std::uint64_t ended = 0;
    std::atomic<int> readers_left = 3;
    const auto read = [&] {
        for (int i = 0; i < 100; ++i) {
            const std::shared_lock guard(lock);
            EXPECT_EQ(begun, ended);
        }
        --readers_left;
    };
    const std::jthread readers[] = {std::jthread(read), std::jthread(read), std::jthread(read)};
    while (readers_left > 0) {
        const std::lock_guard guard(lock);
        ++begun;
        std::this_thread::yield();
        ++ended;
    }
}

TEST(Scheduler, StartsTheEarliestDeadlineFirstAndFinishesAllBeforeItGoes) {
    std::vector<int> order;
    std::promise<void> all_queued;
    {
        Scheduler scheduler(1);
        scheduler.run_by(0ms, [&] { all_queued.get_future().wait(); });
        for (const int deadline_ms : {30, 10, 40, 20}) {
            scheduler.run_by(deadline_ms * 1ms, [&, deadline_ms] { order.push_back(deadline_ms); });
        }
        scheduler.run_by(50ms, [&] { scheduler.run_by(0ms, [&] { order.push_back(0); }); });
        all_queued.set_value();
    }
    EXPECT_THAT(order, ElementsAre(10, 20, 30, 40, 0));
}

TEST(CommandQueue, StartsOneTurnAtATimeAndMissesNoJob) {
    CommandQueue queue(10);
    Job job;
    EXPECT_EQ(queue.push(job, Admission::limited), CommandQueue::Pushed::start_turn);
    EXPECT_EQ(queue.push(job = {}, Admission::limited), CommandQueue::Pushed::queued);
    EXPECT_EQ(queue.take().size(), 2);
    EXPECT_EQ(queue.push(job = {}, Admission::limited), CommandQueue::Pushed::queued);
    EXPECT_EQ(queue.end_turn(false, false), CommandQueue::Next::urgent_turn);
    EXPECT_EQ(queue.take().size(), 1);
    EXPECT_EQ(queue.end_turn(false, false), CommandQueue::Next::rest);
    EXPECT_TRUE(queue.wake());
}

TEST(CommandQueue, LeavesInputsForARealTimeTickOnlyWhileOneIsComing) {
    CommandQueue queue(10);
    ASSERT_TRUE(queue.wake());
    queue.take();
    ASSERT_EQ(queue.end_turn(false, true), CommandQueue::Next::rest);
    Job job;
    EXPECT_EQ(queue.push(job, Admission::by_next_tick), CommandQueue::Pushed::queued);

    ASSERT_TRUE(queue.wake());
    queue.take();
    queue.push(job = {}, Admission::by_next_tick);
    EXPECT_EQ(queue.end_turn(false, false), CommandQueue::Next::urgent_turn);
}

TEST(CommandQueue, WhenFullTurnsAwayOnlyCalls) {
    CommandQueue queue(1);
    Job job;
    queue.push(job, Admission::limited);
    EXPECT_EQ(queue.push(job = {}, Admission::limited), CommandQueue::Pushed::full);
    EXPECT_EQ(queue.push(job, Admission::always), CommandQueue::Pushed::queued);
}

TEST(Backlog, HasRoomForAnySnapshotButNotForEndlessFrames) {
    Backlog backlog({.max_backlog_bytes = 10'000});
    for (int chunk = 0; chunk < 10; ++chunk) {
        ASSERT_TRUE(backlog.add(100'000, 1'000'000, 0s).ok());
    }
    Status status;
    for (int frame = 0; frame < 1011 && status.ok(); ++frame) {
        status = backlog.add(1000, 0, 0s);
    }
    EXPECT_THAT(status.message, HasSubstr("max_backlog_bytes is 10000"));
}

TEST(Backlog, AReaderThatCooksAnAssetMayStallForLonger) {
    Backlog backlog({.max_asset_wait_ms = 30'000, .max_stall_ms = 1000});
    backlog.allow_for_cooking(0s);
    ASSERT_TRUE(backlog.add(10, 0, 0s).ok());
    EXPECT_TRUE(backlog.add(10, 0, 29s).ok());
    EXPECT_FALSE(backlog.add(10, 0, 31s).ok());
}

TEST(Backlog, AStallCountsFromTheLastProgressAndNotThroughSilence) {
    Backlog backlog({.max_stall_ms = 1000});
    ASSERT_TRUE(backlog.add(10, 0, 0s).ok());
    backlog.remove(10, 0s);
    EXPECT_TRUE(backlog.add(10, 0, 60s).ok());
    EXPECT_TRUE(backlog.add(10, 0, 61s).ok());
    backlog.remove(10, 61s);
    EXPECT_TRUE(backlog.add(10, 0, 62s).ok());
    EXPECT_THAT(backlog.add(10, 0, 63s).message, HasSubstr("max_stall_ms is 1000"));
}

TEST(CpuQuota, IsReadFromEitherCgroupVersionAndRoundedUp) {
    const std::string folder =
        ::testing::TempDir() + "isostep_cgroup_" + std::to_string(steady_now().count());
    std::filesystem::create_directories(folder + "/cpu");
    EXPECT_EQ(cgroup_cores(folder), std::nullopt);

    std::ofstream(folder + "/cpu/cpu.cfs_period_us") << "100000\n";
    std::ofstream(folder + "/cpu/cpu.cfs_quota_us") << "-1\n";
    EXPECT_EQ(cgroup_cores(folder), std::nullopt);
    std::ofstream(folder + "/cpu/cpu.cfs_quota_us") << "400000\n";
    EXPECT_EQ(cgroup_cores(folder), 4);

    std::ofstream(folder + "/cpu.max") << "max 100000\n";
    EXPECT_EQ(cgroup_cores(folder), std::nullopt);
    std::ofstream(folder + "/cpu.max") << "150000 100000\n";
    EXPECT_EQ(cgroup_cores(folder), 2);
    std::filesystem::remove_all(folder);
}

TEST(WorldIds, AreShortPlainNames) {
    for (const std::string& id :
         {std::string("a"), {"7"}, {"Match-1_b.2"}, std::string(128, 'x')}) {
        EXPECT_TRUE(check_world_id(id).ok()) << id;
    }
    for (const std::string& id : {std::string(),
                                  {".."},
                                  {"-a"},
                                  {"a/b"},
                                  {"a b"},
                                  {"a\n"},
                                  {"é"},
                                  std::string("a\0b", 3),
                                  std::string(129, 'x')}) {
        EXPECT_EQ(check_world_id(id).code, Code::invalid_argument) << id;
    }
}

}  // namespace
}  // namespace isostep::service
