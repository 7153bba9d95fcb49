#include "poller.hpp"

#include <grpcpp/completion_queue.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <optional>

namespace isostep {
namespace {

namespace asio = boost::asio;

// gRPC cannot wait on another socket. So a wait is on the path that last brought something, and
// ends after this long for a look at the other.
constexpr Duration datagram_poll = std::chrono::milliseconds(1);
constexpr Duration stream_poll = std::chrono::milliseconds(8);

/// On gRPC's monotonic clock, so that setting the time of day moves no deadline.
gpr_timespec to_timespec(Time deadline) {
    if (deadline == Time::max()) {
        return gpr_inf_future(GPR_CLOCK_MONOTONIC);
    }
    const Time now = deadline == Time::min() ? deadline : steady_time();
    if (deadline <= now) {
        return gpr_time_0(GPR_CLOCK_MONOTONIC);
    }
    const auto wait = std::chrono::ceil<std::chrono::microseconds>(deadline - now);
    return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                        gpr_time_from_micros(wait.count(), GPR_TIMESPAN));
}

struct Sockets {
    asio::io_context context{1};
    asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
};

}  // namespace

Time steady_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

Time time_after(std::chrono::milliseconds timeout) {
    // Longer than any wait, yet far from overflowing a clock that counts nanoseconds.
    constexpr std::chrono::milliseconds century = std::chrono::years(100);
    return steady_time() + std::clamp(timeout, std::chrono::milliseconds::zero(), century);
}

struct Poller::Parts {
    grpc::CompletionQueue streams;
    std::optional<Sockets> sockets;
};

Poller::Poller() : parts_(std::make_unique<Parts>()) {}

Poller::~Poller() {
    parts_->streams.Shutdown();
    while (complete_stream(Time::max())) {
    }
}

grpc::CompletionQueue& Poller::streams() { return parts_->streams; }

asio::io_context& Poller::sockets() {
    return (parts_->sockets ? *parts_->sockets : parts_->sockets.emplace()).context;
}

bool Poller::complete_stream(Time deadline) {
    void* tag = nullptr;
    bool ok = false;
    if (parts_->streams.AsyncNext(&tag, &ok, to_timespec(deadline)) !=
        grpc::CompletionQueue::GOT_EVENT) {
        return false;
    }
    (*static_cast<Completion*>(tag))(ok);
    last_came_by_stream_ = true;
    return true;
}

void Poller::poll() {
    if (parts_->sockets && parts_->sockets->context.poll() > 0) {
        last_came_by_stream_ = false;
    }
    while (complete_stream(Time::min())) {
    }
}

void Poller::wait(Time deadline) {
    if (!parts_->sockets) {
        complete_stream(deadline);
    } else if (const Time now = steady_time(); deadline > now && last_came_by_stream_) {
        complete_stream(std::min(deadline, now + datagram_poll));
    } else if (deadline > now) {
        parts_->sockets->context.run_one_for(std::min(deadline - now, stream_poll));
    }
    poll();
}

void Poller::await_stream() { complete_stream(Time::max()); }

}  // namespace isostep
