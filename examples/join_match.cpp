// Joins a match as a replica, and holds the stick forward for 600 ticks.
#include <iostream>

#include "isostep/client.hpp"

int main(int argc, char** argv) {
    auto client =
        isostep::Client::join(argc > 1 ? argv[1] : "127.0.0.1:50051", {.world_id = "arena"});
    if (!client.ok()) {
        std::cerr << client.status().to_string() << '\n';
        return 1;
    }
    const isostep::Session& session = client->session();
    const isostep::Tick last_tick = session.tick() + 600;
    while (client->active() && session.tick() < last_tick) {
        (void)client->set_input({.move_z = -isostep::axis_max});
        client->next_event();  // Steps the replica, checks its hash and heals a desync.
        // Draw session.bodies() here.
    }
    std::cout << "tick " << session.tick() << ", hash " << isostep::to_hex(session.hash()) << ": "
              << session.status().to_string() << '\n';
    return session.status().ok() ? 0 : 1;
}
