// A task system that shows, on one thread, how much of some work more threads could share.
#pragma once

#include "isostep/tasks.hpp"

namespace isostep::bench {

/// Claims 8 workers, runs every task on the caller, and adds up the time of the forks. A run of one
/// task is no fork, and a fork within a fork counts once.
class ForkTimer final : public TaskSystem {
public:
    struct Totals {
        std::uint64_t forks = 0;
        std::uint64_t forked_ns = 0;
    };

    explicit ForkTimer(std::uint64_t (*now_ns)()) : now_ns_(now_ns) {}

    [[nodiscard]] std::uint32_t worker_count() const override { return 8; }

    void run(std::uint32_t count, TaskRef task) override {
        const bool timed = count > 1 && !within_fork_;
        const std::uint64_t started_ns = timed ? now_ns_() : 0;
        within_fork_ = within_fork_ || timed;
        for (std::uint32_t i = 0; i < count; ++i) {
            task(i);
        }
        if (timed) {
            within_fork_ = false;
            totals_.forked_ns += now_ns_() - started_ns;
            ++totals_.forks;
        }
    }

    [[nodiscard]] Totals totals() const { return totals_; }

private:
    std::uint64_t (*now_ns_)();
    bool within_fork_ = false;
    Totals totals_;
};

}  // namespace isostep::bench
