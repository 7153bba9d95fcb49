// The calls with which a tool or a test sets up a match and audits it, in the engine's types. For
// the rest of WorldService and AuditService, use the stubs in isostep::proto_grpc.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "isostep/play_messages.hpp"
#include "isostep/scene.hpp"

namespace isostep {

/// The members mean what they do in `isostep.v1.CreateWorldRequest`.
struct WorldClock {
    Clock clock = Clock::manual;
    std::uint32_t strict_timeout_ms = 0;
    bool paused = false;
};

/// A desync as the server recorded it.
struct AuditedDesync {
    /// 0 for a spectator.
    SeatId seat_id = 0;
    Epoch epoch = 0;
    Tick tick = 0;
    Tick last_agreed_tick = 0;
    Hash server_hash = 0;
    Hash client_hash = 0;
};

/// Each call blocks until its reply. Any number of threads may call at once.
class Backend {
public:
    /// `address` is a `HOST:PORT`. A call fails with `unavailable` after `timeout`.
    explicit Backend(const std::string& address,
                     std::chrono::milliseconds timeout = std::chrono::minutes(1));
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    ~Backend();

    Status create_world(const std::string& world_id, const Scene& scene,
                        const WorldClock& clock = {}) const;
    Status resume_world(const std::string& world_id) const;
    Status destroy_world(const std::string& world_id) const;
    /// Steps a manual or paused world, and returns its new hash.
    Result<Hash> step_world(const std::string& world_id, Tick ticks) const;

    Result<Hash> hash_at(const std::string& world_id, Tick tick) const;
    /// All that the server keeps, oldest first.
    Result<std::vector<AuditedDesync>> desyncs(const std::string& world_id) const;

private:
    struct Stubs;
    std::unique_ptr<Stubs> stubs_;
};

}  // namespace isostep
