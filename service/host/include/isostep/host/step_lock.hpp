// The read and write lock between a world's step and its queries.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace isostep::service {

/// A waiting writer blocks new readers, which glibc's `std::shared_mutex` does not do, so queries
/// cannot hold off a tick. The readers that it blocked go in when it leaves, so a long run of ticks
/// cannot hold off a query either. There is one writer at a time: the world's turn.
class StepLock {
public:
    void lock();
    void unlock();
    void lock_shared();
    [[nodiscard]] bool try_lock_shared();
    void unlock_shared();

private:
    std::mutex mutex_;
    std::condition_variable readers_gone_;
    std::condition_variable writer_gone_;
    /// It holds the lock or waits for it.
    bool writer_ = false;
    std::uint32_t readers_ = 0;
    std::uint32_t blocked_readers_ = 0;
    std::uint64_t writes_done_ = 0;
};

}  // namespace isostep::service
