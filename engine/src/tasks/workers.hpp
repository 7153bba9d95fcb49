// Fork and join over a TaskSystem. Work is cut into blocks, and each task takes those of its own
// share before it takes another's. So a core meets the same data from phase to phase, and any one
// task can finish the whole job if no other starts.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "isostep/limits.hpp"
#include "isostep/tasks.hpp"
#include "tasks/backoff.hpp"
#include "tasks/float_environment.hpp"

namespace isostep {

/// A counter with a cache line to itself.
struct alignas(64) SharedCounter {
    std::atomic<std::uint32_t> value{0};
};

class Workers {
public:
    static constexpr std::uint32_t max_count = limits::max_workers_per_step;

    Workers() = default;
    explicit Workers(TaskSystem* tasks)
        : tasks_(tasks),
          count_(tasks == nullptr ? 1 : std::clamp(tasks->worker_count(), 1U, max_count)) {}

    [[nodiscard]] std::uint32_t count() const { return count_; }

    /// Calls `work(begin, end, worker)` on ranges that cover 0 to `size`, each of about `grain`
    /// items. Calls that run at once have different values of `worker`, all below `count()`.
    template <class Work>
    void for_ranges(std::size_t size, std::uint32_t grain, const Work& work) const {
        const auto items = static_cast<std::uint32_t>(size);
        const std::uint32_t blocks = (items + grain - 1) / grain;
        const std::uint32_t tasks = std::min(count_, blocks);
        if (tasks <= 1) {
            work(0U, items, 0U);
            return;
        }
        std::array<SharedCounter, max_count> taken;
        fork(tasks, [&](std::uint32_t worker) {
            take_blocks({taken.data(), tasks}, blocks, worker, [&](std::uint32_t block) {
                work(block * grain, std::min((block + 1) * grain, items), worker);
            });
        });
    }

    /// Calls `work(stage, block)` for each block of each stage. A stage starts when the one before
    /// it has ended. All of it takes one fork, so a stage costs well under a microsecond. `work`
    /// must not throw, and `counters` is scratch.
    template <class Work>
    void for_stages(std::span<const std::uint32_t> blocks_by_stage,
                    std::vector<SharedCounter>& counters, const Work& work) const {
        const std::size_t stride = count_ + 1;
        reset(counters, blocks_by_stage.size() * stride);
        fork(count_, [&](std::uint32_t worker) {
            for (std::uint32_t stage = 0; stage < blocks_by_stage.size(); ++stage) {
                const std::uint32_t blocks = blocks_by_stage[stage];
                SharedCounter* const taken = &counters[stage * stride];
                std::atomic<std::uint32_t>& done = taken[count_].value;
                const std::uint32_t mine =
                    take_blocks({taken, count_}, blocks, worker,
                                [&](std::uint32_t block) { work(stage, block); });
                if (mine > 0) {
                    done.fetch_add(mine, std::memory_order_release);
                }
                // Every block is claimed by a task that is running, so this wait ends.
                for (Backoff backoff; done.load(std::memory_order_acquire) < blocks;) {
                    backoff.wait();
                }
            }
        });
    }

private:
    template <class Task>
    void fork(std::uint32_t tasks, const Task& task) const {
        const auto guarded = [&](std::uint32_t worker) {
            const FloatEnvironment environment;
            task(worker);
        };
        tasks_->run(tasks, TaskRef(&guarded));
    }

    /// Returns how many blocks this worker took.
    template <class Take>
    static std::uint32_t take_blocks(std::span<SharedCounter> taken, std::uint32_t blocks,
                                     std::uint32_t worker, const Take& take) {
        const std::size_t shares = taken.size();
        const auto first_of = [&](std::uint64_t share) {
            return static_cast<std::uint32_t>((share * blocks + shares - 1) / shares);
        };
        std::uint32_t total = 0;
        for (std::size_t i = 0; i < shares; ++i) {
            const std::size_t share = (worker + i) % shares;
            const std::uint32_t first = first_of(share);
            const std::uint32_t size = first_of(share + 1) - first;
            std::atomic<std::uint32_t>& next = taken[share].value;
            while (next.load(std::memory_order_relaxed) < size) {
                const std::uint32_t offset = next.fetch_add(1, std::memory_order_relaxed);
                if (offset < size) {
                    take(first + offset);
                    ++total;
                }
            }
        }
        return total;
    }

    static void reset(std::vector<SharedCounter>& counters, std::size_t size) {
        if (counters.size() < size) {
            counters = std::vector<SharedCounter>(2 * size);
        }
        for (std::size_t i = 0; i < size; ++i) {
            counters[i].value.store(0, std::memory_order_relaxed);
        }
    }

    TaskSystem* tasks_ = nullptr;
    std::uint32_t count_ = 1;
};

/// Empties each worker's list. Each keeps room for all that they held together, so a tick like this
/// one allocates nothing however its work falls among them. A flood, such as a large world's first
/// tick, is not provided for, and the room that it took is given back.
template <class T, class PerWorker>
void clear_each(std::vector<PerWorker>& by_worker, std::vector<T> PerWorker::* list) {
    constexpr std::size_t flood = (std::size_t{4} << 20U) / sizeof(T);
    std::size_t total = 0;
    for (const PerWorker& found : by_worker) {
        total += (found.*list).size();
    }
    for (PerWorker& found : by_worker) {
        std::vector<T>& items = found.*list;
        items.clear();
        if (items.capacity() > std::max(flood, 16 * total)) {
            items = std::vector<T>();
        }
        if (items.capacity() < total && total <= flood) {
            items.reserve(total + total / 4);
        }
    }
}

/// Moves what each worker found to the end of `all`. The order depends on timing.
template <class T, class PerWorker>
void drain_into(std::vector<T>& all, std::vector<PerWorker>& by_worker,
                std::vector<T> PerWorker::* list) {
    for (const PerWorker& found : by_worker) {
        all.insert(all.end(), (found.*list).begin(), (found.*list).end());
    }
    clear_each(by_worker, list);
}

}  // namespace isostep
