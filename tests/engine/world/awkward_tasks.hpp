#pragma once

#include <algorithm>
#include <array>
#include <thread>
#include <vector>

#include "isostep/tasks.hpp"

namespace isostep::test {

/// Claims four workers, and keeps only the letter of the contract. For one caller at a time.
class AwkwardTasks final : public TaskSystem {
public:
    enum class Order : std::uint8_t {
        /// All inline.
        in_turn,
        reversed,
        /// No helper starts until one task has run to its end alone.
        late,
        /// Each on a new thread, and none on the caller's.
        fresh_threads,
    };
    static constexpr std::array orders{Order::in_turn, Order::reversed, Order::late,
                                       Order::fresh_threads};

    explicit AwkwardTasks(Order order) : order_(order) {}

    [[nodiscard]] std::uint32_t worker_count() const override { return 4; }
    [[nodiscard]] std::uint32_t widest_fork() const { return widest_fork_; }

    void run(std::uint32_t count, TaskRef task) override {
        widest_fork_ = std::max(widest_fork_, count);
        std::vector<std::jthread> helpers;
        for (std::uint32_t i = 0; i < count; ++i) {
            if (order_ == Order::fresh_threads || (order_ == Order::late && i > 0)) {
                helpers.emplace_back(task, (i + 1) % count);
            } else if (order_ == Order::late) {
                task(1 % count);
            } else {
                task(order_ == Order::reversed ? count - 1 - i : i);
            }
        }
    }

private:
    Order order_;
    std::uint32_t widest_fork_ = 0;
};

}  // namespace isostep::test
