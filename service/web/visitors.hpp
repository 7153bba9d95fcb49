// Which requests the web port answers. A browser lets any page open a WebSocket to loopback, and a
// page's own name can be made to stand for loopback, so both Origin and Host are checked.
#pragma once

#include <set>

#include "isostep/server.hpp"
#include "web/http_messages.hpp"

namespace isostep::service {

/// Whether `http_origins` and `http_hosts` are well formed.
Status check_visitors(const ServerOptions& options);

class Visitors {
public:
    /// Of the port at `address`, if that is not empty. The options must have been checked.
    Visitors(const ServerOptions& options, const std::string& address);

    /// For the probes and the metrics. Off loopback, a scraper may call the server by any name.
    [[nodiscard]] Status check_monitor(const HttpRequest& request) const;
    /// For the inspector's pages and for calls.
    [[nodiscard]] Status check(const HttpRequest& request) const;

private:
    [[nodiscard]] Status check_host(const HttpRequest& request) const;
    [[nodiscard]] Status check_origin(const HttpRequest& request) const;

    std::set<std::string> hosts_{"localhost"};
    std::set<std::string> origins_;
    bool is_loopback_ = true;
    bool needs_tls_ = false;
    /// Other machines reach it, and it lacks TLS or keys.
    bool is_unguarded_ = false;
};

}  // namespace isostep::service
