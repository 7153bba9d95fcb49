#include "poller.hpp"

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>

namespace isostep {
namespace {

namespace asio = boost::asio;

// gRPC cannot wait on another socket. So a wait is on the path that last brought something, and
// ends after this long for a look at the other.
constexpr Duration datagram_poll = std::chrono::milliseconds(1);
constexpr Duration stream_poll = std::chrono::milliseconds(8);
/// Asio would overflow on a deadline that never comes.
constexpr Duration longest_wait = std::chrono::hours(1);

}  // namespace

Time steady_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

Time time_after(std::chrono::milliseconds timeout) {
    // Longer than any wait, yet far from overflowing a clock that counts nanoseconds.
    constexpr std::chrono::milliseconds century = std::chrono::years(100);
    return steady_time() + std::clamp(timeout, std::chrono::milliseconds::zero(), century);
}

struct Poller::Sockets {
    asio::io_context context{1};
    asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
};

Poller::Poller() = default;
Poller::~Poller() = default;

asio::io_context& Poller::sockets() {
    if (!sockets_) {
        sockets_ = std::make_unique<Sockets>();
    }
    return sockets_->context;
}

bool Poller::complete_stream(Time deadline) {
    const bool completed = streams && streams->complete(deadline);
    last_came_by_stream_ = last_came_by_stream_ || completed;
    return completed;
}

void Poller::poll() {
    if (sockets_ && sockets_->context.poll() > 0) {
        last_came_by_stream_ = false;
    }
    while (complete_stream(Time::min())) {
    }
}

void Poller::wait(Time deadline) {
    if (const Time now = steady_time(); streams && !sockets_) {
        complete_stream(deadline);
    } else if (deadline > now && streams && last_came_by_stream_) {
        complete_stream(std::min(deadline, now + datagram_poll));
    } else if (deadline > now) {
        sockets().run_one_for(std::min(deadline - now, streams ? stream_poll : longest_wait));
    }
    poll();
}

}  // namespace isostep
