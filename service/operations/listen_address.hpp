#pragma once

#include <cstdint>
#include <string>

#include "isostep/status.hpp"

namespace isostep::service {

struct ListenAddress {
    /// An IPv6 address keeps its brackets.
    std::string host{};
    std::uint16_t port = 0;

    [[nodiscard]] std::string to_string() const { return host + ":" + std::to_string(port); }
    /// Without the brackets.
    [[nodiscard]] std::string bare_host() const;
};

/// Reads `HOST:PORT`.
Result<ListenAddress> parse_listen_address(const std::string& text);

/// Whether all that its host stands for is.
bool is_loopback(const ListenAddress& address);

/// Binds the address and lets it go, to learn the system's reason if it cannot be had. gRPC gives
/// none, and is content with any one of a name's addresses even if another server has the rest.
Status check_can_listen(const ListenAddress& address);

}  // namespace isostep::service
