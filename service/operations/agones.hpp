// The server's side of the Agones SDK, over the sidecar's REST API.
#pragma once

#include <deque>
#include <map>

#include "isostep/host/host.hpp"
#include "operations/lifecycle.hpp"
#include "operations/listen_address.hpp"
#include "operations/log.hpp"
#include "operations/public_address.hpp"

namespace isostep::service {

/// For one thread at a time. Its calls wait for the sidecar.
class Agones {
public:
    /// `address` is null if the server has been given one. The references must outlive it.
    Agones(std::uint16_t port, Host& host, Lifecycle& lifecycle, PublicAddress* address,
           const Log& log);

    /// Call it about once a second.
    void tend();
    /// Has the pod deleted.
    void shut_down();

private:
    struct GameServer;

    [[nodiscard]] Result<GameServer> read_game_server() const;
    [[nodiscard]] Status post(const std::string& path) const;
    Status set_labels();
    Status settle_state(const GameServer& server, std::int64_t rooms, bool is_archived);
    Status settle_count(const GameServer& server, std::int64_t rooms);

    const ListenAddress sidecar_;
    Host& host_;
    Lifecycle& lifecycle_;
    PublicAddress* const address_;
    const Log& log_;
    Complaint complaint_{log_, "Agones"};
    /// As the sidecar has taken them.
    std::map<std::string, std::string> labels_;
    bool is_announced_ = false;
    bool is_outdated_ = false;
    /// By how much the counter has exceeded the rooms, at each of the latest readings.
    std::deque<std::int64_t> excesses_;
    std::size_t empty_readings_ = 0;
};

}  // namespace isostep::service
