// Many clients on one thread, such as the bots of a load test.
#pragma once

#include <deque>

#include "isostep/client.hpp"

namespace isostep {

class Poller;

/// It asks the system for all its clients at once, so the idle ones cost nothing. The group and
/// its clients are for one thread at a time.
class ClientGroup {
public:
    ClientGroup();

    /// As `Client::join`. The client's index is the number of those before it.
    Status join(const std::string& address, SessionOptions options,
                const ConnectionOptions& connection = {});

    /// The indices of the active clients that have work, as soon as there is one or `timeout` has
    /// passed. Call `update` on each, or `next_event` with no timeout until it has no event. Those
    /// calls take only what this one has found.
    const std::vector<std::size_t>& wait(std::chrono::milliseconds timeout);

    [[nodiscard]] std::size_t size() const { return clients_.size(); }
    Client& operator[](std::size_t index) { return clients_[index]; }

private:
    std::shared_ptr<Poller> poller_;
    std::deque<Client> clients_;
    std::vector<std::size_t> ready_;
};

}  // namespace isostep
