// The Isostep server: WorldService, PlayService and AuditService, with health and reflection.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "isostep/service_limits.hpp"
#include "isostep/status.hpp"

namespace isostep {

class Rules;

/// The least that is written to standard error.
enum class LogLevel : std::uint8_t { debug, info, warning, error, off };

enum class LogFormat : std::uint8_t { text, json };

/// PEM files, which are read again as they change. All are empty without TLS.
struct TlsFiles {
    std::filesystem::path certificate{};
    std::filesystem::path key{};
    /// If given, every client must show a certificate that one of these has signed.
    std::filesystem::path client_authorities{};
};

/// docs/configuration.md says more of each.
struct ServerOptions {
    /// `HOST:PORT`, with an IPv6 address in brackets. Port 0 takes a free one.
    std::string listen = "127.0.0.1:50051";
    /// The threads that step worlds. 0 means as many as the container's CPU quota allows.
    std::uint32_t workers = 0;
    LogLevel log_level = LogLevel::info;
    /// From `start` on, SIGINT ends `wait` and SIGTERM drains. A fatal signal notes its world.
    bool handle_signals = false;
    ServiceLimits limits{};
    /// Whether to offer clients UDP, on the host of `listen`.
    bool udp = true;
    /// 0 takes the number in `listen`.
    std::uint16_t udp_port = 0;
    /// The game's, for the worlds whose scenes name them. They must outlive the server.
    const Rules* rules = nullptr;

    /// `HOST:PORT` for WebSockets, the inspector, probes and metrics, or empty for none.
    std::string http{};
    /// The origins, such as `https://game.example.com`, whose pages may connect beside its own.
    std::vector<std::string> http_origins{};
    /// The names that it answers to, beside `localhost` and those in its addresses.
    std::vector<std::string> http_hosts{};
    /// A `HOST:PORT` that takes the metrics away from `http`, or empty for none.
    std::string metrics{};
    /// Files for the inspector to show.
    std::vector<std::filesystem::path> recordings{};
    // Folders, or empty for none.
    std::filesystem::path data{};
    std::filesystem::path archive{};

    TlsFiles tls{};
    /// Files of secrets or public keys, read again as they change. With none, no token is needed.
    std::vector<std::filesystem::path> token_keys{};
    std::string token_audience{};
    /// Allows listening off loopback without TLS or without keys.
    bool insecure = false;

    /// The `HOST:PORT` at which players reach it.
    std::string advertise{};
    /// 0 for the one that is bound.
    std::uint16_t advertise_udp_port = 0;
    /// Of the Agones sidecar on localhost, or 0 for none.
    std::uint16_t agones_port = 0;
    /// How long a drain waits for matches.
    std::uint32_t drain_ms = 25'000;
    LogFormat log_format = LogFormat::text;
};

class Server {
public:
    /// Returns once the server accepts calls. Fails with `invalid_argument` for a bad option, and
    /// with `unavailable` if an address or a folder cannot be had.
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
    /// `HOST:PORT`, or empty without HTTP.
    [[nodiscard]] std::string http_address() const;
    /// The same for `metrics`.
    [[nodiscard]] std::string metrics_address() const;
    [[nodiscard]] std::uint32_t workers() const;

    /// Blocks until a drain is over, or `stop` is called on another thread, and returns when the
    /// server has stopped.
    void wait();
    /// Takes no more worlds. `wait` ends once no match has a player, or after `drain_ms`.
    void drain();
    /// Tells every client and watcher why, ends every call, and stores and frees every world. Any
    /// thread may call it, any number of times.
    void stop();
    /// Once it has stopped, whether all was stored and archived.
    [[nodiscard]] Status outcome() const;

private:
    class Parts;
    explicit Server(std::unique_ptr<Parts> parts);
    std::unique_ptr<Parts> parts_;
};

/// Whether this build has the inspector's pages. One that was made without Node has not.
bool has_inspector();

/// Whether it is a `HOST:PORT` that only this machine can reach.
bool is_loopback(const std::string& address);

enum class Probe : std::uint8_t { liveness, readiness };
/// Asks the server whose `http` is this address.
Status probe_server(const std::string& http, Probe probe);

}  // namespace isostep
