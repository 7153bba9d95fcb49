// Everyone whom a hosted world tells of its ticks, and what a transport implements to be told.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "isostep/room/room.hpp"

namespace isostep::service {

/// `isostep.v1.WorldInfo`, and the profile of its tick.
struct WorldSummary {
    std::string id{};
    WorldState state = WorldState::manual;
    Clock clock = Clock::manual;
    Epoch epoch = 0;
    Tick tick = 0;
    Hash hash = 0;
    std::uint32_t tick_rate = 0;
    std::size_t body_count = 0;
    std::size_t awake_body_count = 0;
    std::size_t seat_count = 0;
    std::size_t player_count = 0;
    std::size_t spectator_count = 0;
    std::uint64_t desync_count = 0;
    std::string failure{};
    Profile profile{};
    RulesId rules{};
    std::string result{};
    bool abandoned = false;
    std::string hold{};
    std::size_t watcher_count = 0;
    Tick first_held_tick = 0;
};

/// A play stream. These are called on the world's turn, and must not block.
class PlayLink {
public:
    virtual ~PlayLink() = default;

    /// A failure says why the client cannot take more. It is then dropped as too slow.
    virtual Status send(const Packet& packet) = 0;
    /// Only for a link that has offered datagrams.
    virtual void send_datagram(const std::string& /*bytes*/) {}
    /// The last call but for `request_handled`.
    virtual void close(const play::Closed& closed) = 0;
    /// One request has left the command queue. A link reads only so far ahead of these calls.
    virtual void request_handled(play::Path path) = 0;
};

/// These are called on the world's turn, and must not block.
class Watcher {
public:
    virtual ~Watcher() = default;

    /// `tick` is null unless one has just been sealed. A failure ends the watch.
    virtual Status observe(const WorldSummary& summary, const World& world,
                           const TickRecord* tick) = 0;
    /// The same for a tick that is past, before the first call of `observe`.
    virtual Status recall(const WorldSummary& /*summary*/, const TickRecord& /*tick*/) {
        return {};
    }
    /// The last call.
    virtual void close(const Status& status) = 0;
};

/// For the world's turn only.
class Audience {
public:
    void add(ClientId client, std::shared_ptr<PlayLink> link);
    /// Hands each delivery to its link, and drops from `room` a client that cannot take it. Returns
    /// whether it dropped any, in which case the room has more to deliver.
    bool deliver(const std::vector<Delivery>& deliveries, Room& room);

    void add(std::shared_ptr<Watcher> watcher);
    void remove(const Watcher* watcher);
    [[nodiscard]] std::size_t watcher_count() const { return watchers_.size(); }
    void show(const WorldSummary& summary, const World& world, const TickRecord* tick);

    /// Closes and forgets all that are left.
    void dismiss(const play::Closed& to_clients, const Status& to_watchers);

private:
    std::map<ClientId, std::shared_ptr<PlayLink>> links_;
    std::vector<std::shared_ptr<Watcher>> watchers_;
};

}  // namespace isostep::service
