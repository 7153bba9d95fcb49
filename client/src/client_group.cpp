#include "isostep/client_group.hpp"

#include <algorithm>
#include <utility>

#include "poller.hpp"

namespace isostep {

ClientGroup::ClientGroup() : poller_(std::make_shared<Poller>()) {}

Status ClientGroup::join(const std::string& address, SessionOptions options,
                         const ConnectionOptions& connection) {
    poller_->due.push_back(Time::min());
    Result<Client> client =
        Client::join(address, std::move(options), connection,
                     {.poller = poller_, .index = clients_.size(), .is_shared = true});
    if (!client.ok()) {
        poller_->due.pop_back();
        return client.status();
    }
    clients_.push_back(*std::move(client));
    return {};
}

const std::vector<std::size_t>& ClientGroup::wait(std::chrono::milliseconds timeout) {
    const Time deadline = time_after(timeout);
    std::vector<Time>& due = poller_->due;
    for (const std::size_t index : ready_) {
        due[index] = std::min(due[index], clients_[index].next_due());
    }
    ready_.clear();
    Time now{};
    do {
        poller_->wait(due.empty() ? deadline : std::min(deadline, std::ranges::min(due)));
        now = steady_time();
        for (std::size_t index = 0; index < due.size(); ++index) {
            if (due[index] <= now) {
                due[index] = Time::max();
                if (clients_[index].active()) {
                    ready_.push_back(index);
                }
            }
        }
    } while (ready_.empty() && now < deadline);
    return ready_;
}

}  // namespace isostep
