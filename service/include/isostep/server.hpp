// The Isostep server: WorldService, PlayService and AuditService, with health and reflection.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "isostep/service_limits.hpp"
#include "isostep/status.hpp"

namespace isostep {

class Rules;

/// The least that is written to standard error.
enum class LogLevel : std::uint8_t { debug, info, warning, error, off };

struct ServerOptions {
    /// `HOST:PORT`, with an IPv6 address in brackets. Port 0 takes a free one.
    std::string listen = "127.0.0.1:50051";
    /// The threads that step worlds. 0 means as many as the container's CPU quota allows.
    std::uint32_t workers = 0;
    LogLevel log_level = LogLevel::info;
    /// Catch SIGINT and SIGTERM from `start` on, and let either end `wait`.
    bool handle_signals = false;
    ServiceLimits limits{};
    /// Whether to offer clients UDP, on the host of `listen`.
    bool udp = true;
    /// 0 takes the number in `listen`.
    std::uint16_t udp_port = 0;
    /// The game's, for the worlds whose scenes name them. They must outlive the server.
    const Rules* rules = nullptr;
};

class Server {
public:
    /// Returns once the server accepts calls. Fails with `invalid_argument` for a bad option, and
    /// with `unavailable` if the address cannot be listened on, as when the port is taken.
    static Result<Server> start(const ServerOptions& options = {});

    Server(Server&& other) noexcept;
    Server& operator=(Server&& other) noexcept;
    /// Stops first.
    ~Server();

    /// The port that was bound.
    [[nodiscard]] std::uint16_t port() const;
    /// `HOST:PORT`, with the port that was bound.
    [[nodiscard]] std::string address() const;
    /// 0 without UDP.
    [[nodiscard]] std::uint16_t udp_port() const;
    [[nodiscard]] std::uint32_t workers() const;

    /// Blocks until a signal that `handle_signals` catches, or `stop` on another thread, and
    /// returns when the server has stopped.
    void wait();
    /// Tells every client and watcher why, ends every call and frees every world. Any thread may
    /// call it, any number of times.
    void stop();

private:
    class Parts;
    explicit Server(std::unique_ptr<Parts> parts);
    std::unique_ptr<Parts> parts_;
};

}  // namespace isostep
