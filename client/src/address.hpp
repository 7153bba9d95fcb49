// Where a server is, and what is shown to it.
#pragma once

#include <optional>
#include <string>

#include "isostep/credentials.hpp"
#include "isostep/status.hpp"

namespace isostep {

/// Of a web port.
struct WebAddress {
    bool tls = false;
    /// An IPv6 address keeps its brackets.
    std::string host{};
    std::string port{};
    /// A proxy's, without a last slash.
    std::string path{};
};

/// Absent unless it is a URL with `ws`, `wss`, `http` or `https`.
std::optional<WebAddress> parse_web_address(const std::string& address);

/// HOST:PORT, or a Unix socket as gRPC names it.
Status check_address(const std::string& address);
Status check(const Credentials& credentials);
/// Without the white space and byte order mark that a file may leave around the token.
Credentials tidied(Credentials credentials);

/// A server names the next one by its gRPC. A client of a web port keeps all but the host.
std::string address_after_move(const std::string& address, const std::string& moved_to);

}  // namespace isostep
