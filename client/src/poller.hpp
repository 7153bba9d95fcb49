// Where one or more connections hear from the system.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "isostep/play_terms.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming): Asio's name.
}

namespace isostep {

Time steady_time();
/// Of any timeout, however long or negative.
Time time_after(std::chrono::milliseconds timeout);

/// Where gRPC's operations complete, which Asio cannot wait on.
class StreamQueue {
public:
    virtual ~StreamQueue() = default;

    /// Notes one that has completed by the deadline, and returns whether there was one.
    virtual bool complete(Time deadline) = 0;
};

/// It has no thread. What has completed is noted only within its calls.
class Poller {
public:
    Poller();
    Poller(const Poller&) = delete;
    Poller& operator=(const Poller&) = delete;
    ~Poller();

    /// They are watched from the first call on.
    boost::asio::io_context& sockets();

    /// Notes all that has completed, and does not wait.
    void poll();
    /// The same, after waiting for the first. It may return early with nothing.
    void wait(Time deadline);

    /// When each of its clients next has work. News for one makes that at once.
    std::vector<Time> due{};
    /// Null until a stream needs it.
    std::unique_ptr<StreamQueue> streams{};

private:
    bool complete_stream(Time deadline);

    struct Sockets;
    std::unique_ptr<Sockets> sockets_;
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
