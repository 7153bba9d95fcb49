// A steady tick takes nothing from the heap, beyond the lists that it returns. A tick is steady if
// the world has been through the same load before.
#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <new>
#include <thread>

#include "allocation_counter.hpp"
#include "engine/world/fixtures.hpp"
#include "loads.hpp"

namespace isostep::test {
namespace {

using ::testing::IsEmpty;

TEST(AllocationCounter, CountsEveryFormOfNewOnEveryThread) {
    constexpr std::align_val_t wide{128};
    // Through a volatile pointer, or the compiler could drop a new and its delete.
    const auto kept = [](void* block) {
        void* volatile copy = block;
        return copy;
    };
    std::atomic<bool> started = false;
    std::thread other([&] {
        started.wait(false);
        ::operator delete(kept(::operator new(8)));
        ::operator delete[](kept(::operator new[](8)));
        ::operator delete(kept(::operator new(8, std::nothrow)));
        ::operator delete(kept(::operator new(8, wide)), wide);
        ::operator delete[](kept(::operator new[](8, wide)), wide);
        ::operator delete(kept(::operator new(8, wide, std::nothrow)), wide);
    });
    const AllocationCounter counter;
    started = true;
    started.notify_one();
    other.join();
    EXPECT_EQ(counter.count(), 6U);
}

/// One block for each list that is not empty.
std::size_t blocks_of(const TickResult& result) {
    std::size_t blocks = (result.events.empty() ? 0 : 1) + (result.batches.empty() ? 0 : 1);
    for (const Result<CreatedIds>& ids : result.batches) {
        blocks += ids->empty() ? 0 : 1;
    }
    return blocks;
}

class Steady : public ::testing::TestWithParam<std::tuple<Load, std::uint32_t>> {
protected:
    /// Plays the load's ticks twice to warm the world, and once more to count. Returns each call
    /// that allocated what it did not return.
    std::vector<std::string> allocations_in(const std::function<void()>& play) {
        while (world_.tick() < lead_in_ticks) {
            tick();
        }
        Save start;
        world_.save(start);
        play();
        const Hash end = world_.hash();
        world_.restore(start);
        play();
        world_.restore(start);

        counting_ = true;
        play();
        EXPECT_EQ(world_.hash(), end);
        EXPECT_TRUE(worked_) << "the scene does not do what it is named for";
        return findings_;
    }

    [[nodiscard]] bool playing() const { return world_.tick() < lead_in_ticks + load_ticks; }

    void tick() {
        Frame frame{.tick = world_.tick() + 1};
        if (load_.act) {
            load_.act(frame);
        }
        watch("advance", [&] { return blocks_of(must(world_.advance(frame))); });
        watch("hash", [&] {
            static_cast<void>(world_.hash());
            return 0U;
        });
        worked_ = worked_ || (counting_ && load_.shows_its_work(world_));
    }

    void save() {
        watch("save", [&] {
            world_.save(slot(world_.tick()));
            return 0U;
        });
    }

    void go_back(Tick ticks) {
        watch("restore", [&] {
            world_.restore(slot(world_.tick() - ticks));
            return 0U;
        });
    }

private:
    Save& slot(Tick tick) { return ring_.at(tick % ring_.size()); }

    /// `call` returns how many blocks it may allocate.
    template <class Call>
    void watch(const std::string& name, const Call& call) {
        if (!counting_) {
            call();
            return;
        }
        const Tick from = world_.tick();
        const auto [allowed, count] = [&] {
            const AllocationCounter counter;
            const std::size_t blocks = call();
            return std::pair(blocks, counter.count());
        }();
        if (count != allowed) {
            findings_.push_back(name + " at tick " + std::to_string(from) + ": " +
                                std::to_string(count) + ", not " + std::to_string(allowed));
        }
    }

    Load load_ = std::get<0>(GetParam());
    ThreadPool pool_{std::get<1>(GetParam())};
    World world_ = must(World::create(load_.make_scene(), {&pool_}));
    std::array<Save, 8> ring_;
    bool counting_ = false;
    bool worked_ = false;
    std::vector<std::string> findings_;
};

TEST_P(Steady, TicksAllocateNothing) {
    const auto play = [&] {
        while (playing()) {
            tick();
        }
    };
    EXPECT_THAT(allocations_in(play), IsEmpty());
}

TEST_P(Steady, TicksSavedIntoARingAllocateNothing) {
    const auto play = [&] {
        while (playing()) {
            tick();
            save();
        }
    };
    EXPECT_THAT(allocations_in(play), IsEmpty());
}

TEST_P(Steady, RollbacksAllocateNothing) {
    const auto play = [&] {
        for (int ticks = 1; playing(); ++ticks) {
            tick();
            save();
            if (ticks % 7 == 0) {
                go_back(3);
            }
        }
    };
    EXPECT_THAT(allocations_in(play), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Loads, Steady,
                         ::testing::Combine(::testing::ValuesIn(loads()),
                                            ::testing::Values(1U, 3U)),
                         [](const auto& each) {
                             return std::string(std::get<0>(each.param).name) + "_on_" +
                                    std::to_string(std::get<1>(each.param));
                         });

}  // namespace
}  // namespace isostep::test
