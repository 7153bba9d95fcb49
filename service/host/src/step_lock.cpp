#include "isostep/host/step_lock.hpp"

#include <utility>

namespace isostep::service {

void StepLock::lock() {
    std::unique_lock guard(mutex_);
    writer_ = true;
    readers_gone_.wait(guard, [this] { return readers_ == 0; });
}

// The blocked readers count as inside before they wake, so the next write waits for them.
void StepLock::unlock() {
    const std::lock_guard guard(mutex_);
    writer_ = false;
    readers_ = std::exchange(blocked_readers_, 0);
    ++writes_done_;
    writer_gone_.notify_all();
}

void StepLock::lock_shared() {
    std::unique_lock guard(mutex_);
    if (!writer_) {
        ++readers_;
        return;
    }
    ++blocked_readers_;
    const std::uint64_t seen = writes_done_;
    writer_gone_.wait(guard, [&] { return writes_done_ != seen; });
}

bool StepLock::try_lock_shared() {
    const std::lock_guard guard(mutex_);
    if (writer_) {
        return false;
    }
    ++readers_;
    return true;
}

void StepLock::unlock_shared() {
    const std::lock_guard guard(mutex_);
    if (--readers_ == 0) {
        readers_gone_.notify_one();
    }
}

}  // namespace isostep::service
