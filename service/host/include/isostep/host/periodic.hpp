#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "isostep/room/time.hpp"

namespace isostep::service {

/// Calls `chore` at once and then after each pause, on a thread of its own, until it is destroyed.
class Periodic {
public:
    Periodic(Duration pause, std::function<void()> chore)
        : thread_([this, pause, chore = std::move(chore)] {
              for (bool stopping = false; !stopping;) {
                  chore();
                  std::unique_lock lock(mutex_);
                  stopping = changed_.wait_for(lock, pause, [this] { return stopping_; });
              }
          }) {}

    ~Periodic() {
        {
            const std::lock_guard lock(mutex_);
            stopping_ = true;
        }
        changed_.notify_one();
        thread_.join();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace isostep::service
