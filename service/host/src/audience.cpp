#include "isostep/host/audience.hpp"

#include <set>
#include <utility>

namespace isostep::service {

void Audience::add(ClientId client, std::shared_ptr<PlayLink> link) {
    links_.emplace(client, std::move(link));
}

bool Audience::deliver(const std::vector<Delivery>& deliveries, Room& room) {
    std::set<ClientId> dropped;
    for (const Delivery& delivery : deliveries) {
        const auto link = links_.find(delivery.client);
        if (link == links_.end()) {
            continue;
        }
        if (const auto* closed = std::get_if<play::Closed>(&delivery.content)) {
            links_.extract(link).mapped()->close(*closed);
        } else if (const auto* datagram = std::get_if<DatagramBytes>(&delivery.content)) {
            link->second->send_datagram(datagram->bytes);
        } else if (!dropped.contains(delivery.client)) {
            const Status status = link->second->send(std::get<Packet>(delivery.content));
            if (!status.ok()) {
                dropped.insert(delivery.client);
                room.drop(delivery.client, play::CloseReason::too_slow, status);
            }
        }
    }
    return !dropped.empty();
}

void Audience::add(std::shared_ptr<Watcher> watcher) { watchers_.push_back(std::move(watcher)); }

void Audience::remove(const Watcher* watcher) {
    std::erase_if(watchers_, [&](const auto& each) { return each.get() == watcher; });
}

void Audience::show(const WorldSummary& summary, const World& world, const TickRecord* tick) {
    for (auto watcher = watchers_.begin(); watcher != watchers_.end();) {
        if (const Status status = (*watcher)->observe(summary, world, tick); status.ok()) {
            ++watcher;
        } else {
            (*watcher)->close(status);
            watcher = watchers_.erase(watcher);
        }
    }
}

void Audience::dismiss(const play::Closed& to_clients, const Status& to_watchers) {
    for (const auto& [client, link] : std::exchange(links_, {})) {
        link->close(to_clients);
    }
    for (const auto& watcher : std::exchange(watchers_, {})) {
        watcher->close(to_watchers);
    }
}

}  // namespace isostep::service
