#include "operations/lifecycle.hpp"

#include <algorithm>

namespace isostep::service {

void Lifecycle::drain(std::optional<Duration> time) {
    host_.drain();
    const std::lock_guard lock(mutex_);
    deadline_ =
        std::min(deadline_.value_or(Time::max()), steady_now() + time.value_or(drain_time_));
    changed_.notify_all();
}

bool Lifecycle::is_draining() const {
    const std::lock_guard lock(mutex_);
    return deadline_.has_value();
}

void Lifecycle::wait() {
    constexpr Duration pause = std::chrono::milliseconds(100);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return deadline_.has_value(); });
    while (steady_now() < deadline_ && host_.census().played_matches > 0) {
        changed_.wait_for(lock, pause);
    }
}

}  // namespace isostep::service
