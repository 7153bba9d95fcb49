// Where one or more connections hear from the system.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "isostep/play_terms.hpp"

namespace grpc {
class CompletionQueue;
}
namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming): Asio's name.
}

namespace isostep {

Time steady_time();
/// Of any timeout, however long or negative.
Time time_after(std::chrono::milliseconds timeout);

/// It has no thread. What has completed is noted only within its calls.
class Poller {
public:
    /// The tag of each operation in the queue is the address of one of these.
    using Completion = std::function<void(bool ok)>;

    Poller();
    Poller(const Poller&) = delete;
    Poller& operator=(const Poller&) = delete;
    ~Poller();

    grpc::CompletionQueue& streams();
    /// From the first call on, both paths are watched.
    boost::asio::io_context& sockets();

    /// Notes all that has completed, and does not wait.
    void poll();
    /// The same, after waiting for the first. It may return early with nothing.
    void wait(Time deadline);
    /// Waits for one operation of the queue, however long that takes.
    void await_stream();

    /// When each of its clients next has work. News for one makes that at once.
    std::vector<Time> due{};

private:
    bool complete_stream(Time deadline);

    struct Parts;
    std::unique_ptr<Parts> parts_;
    bool last_came_by_stream_ = true;
};

/// One client's place in a poller.
struct PollerSlot {
    std::shared_ptr<Poller> poller;
    std::size_t index = 0;
    /// Then its group polls for it.
    bool is_shared = false;

    void note_news() const { poller->due[index] = Time::min(); }
};

}  // namespace isostep
