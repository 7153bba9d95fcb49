// A real server in the same process, for the tests of the client library.
#pragma once

#include <gtest/gtest.h>

#include <stdexcept>

#include "isostep/backend.hpp"
#include "isostep/client.hpp"
#include "isostep/server.hpp"
#include "session/small_arena.hpp"

namespace isostep {

/// Far longer than anything takes. It only turns a hang into a failure.
inline constexpr std::chrono::seconds patience{120};

/// A server with one world, "arena".
struct Hosted {
    explicit Hosted(const Scene& scene = small_arena(), const WorldClock& clock = {},
                    const ServiceLimits& limits = {})
        : server(*Server::start({.listen = "127.0.0.1:0",
                                 .workers = 1,
                                 .log_level = LogLevel::off,
                                 .limits = limits})),
          backend(server.address()) {
        EXPECT_EQ(backend.create_world("arena", scene, clock).status().to_string(), "ok");
    }

    [[nodiscard]] Result<Client> join(SessionOptions options = {},
                                      const ConnectionOptions& connection = {}) const {
        options.world_id = "arena";
        return Client::join(server.address(), std::move(options), connection);
    }

    Server server;
    Backend backend;
};

/// The next event of this kind. Throws if the session ends or falls silent first.
template <class T>
T await(Client& client) {
    while (true) {
        const SessionEvent event = client.next_event(patience);
        if (const T* wanted = std::get_if<T>(&event)) {
            return *wanted;
        }
        if (!client.active() || std::holds_alternative<std::monostate>(event)) {
            throw std::runtime_error("no such event: " + client.session().status().to_string());
        }
    }
}

inline void play_to(Client& client, Tick tick) {
    while (client.session().tick() < tick) {
        await<event::Ticked>(client);
    }
}

}  // namespace isostep
