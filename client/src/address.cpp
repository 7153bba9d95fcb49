#include "address.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace isostep {
namespace {

bool is_visible_ascii(const std::string& text) {
    return std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; });
}

/// Whether it has TLS, if the address starts with one.
std::optional<bool> web_scheme_in(const std::string& address) {
    const bool has_tls = address.starts_with("wss://") || address.starts_with("https://");
    return has_tls || address.starts_with("ws://") || address.starts_with("http://")
               ? std::optional(has_tls)
               : std::nullopt;
}

}  // namespace

std::optional<WebAddress> parse_web_address(const std::string& address) {
    const std::optional<bool> has_tls = web_scheme_in(address);
    if (!has_tls || !is_visible_ascii(address)) {
        return std::nullopt;
    }
    WebAddress web{.tls = *has_tls};
    const std::size_t mark = address.find("://");
    const std::size_t slash = std::min(address.find('/', mark + 3), address.size());
    std::string authority = address.substr(mark + 3, slash - mark - 3);
    if (authority.ends_with(']') || authority.find(':') == std::string::npos) {
        authority += web.tls ? ":443" : ":80";
    }
    web.host = authority.substr(0, authority.rfind(':'));
    web.port = authority.substr(web.host.size() + 1);
    web.path = address.substr(slash, address.find_last_not_of('/') + 1 - slash);
    return check_address(authority).ok() ? std::optional(web) : std::nullopt;
}

// gRPC would take port 443 for none, and the low 16 bits of one that is too large.
Status check_address(const std::string& address) {
    const std::size_t colon = address.rfind(':');
    const char* const end = address.data() + address.size();
    std::uint16_t port = 0;
    const bool has_port = colon != std::string::npos && colon != 0 &&
                          std::from_chars(address.data() + colon + 1, end, port).ptr == end &&
                          port != 0;
    if ((has_port && !web_scheme_in(address)) || address.starts_with("unix:") ||
        address.starts_with("unix-abstract:")) {
        return {};
    }
    return {Code::invalid_argument, "address", "must be HOST:PORT with a port from 1 to 65535"};
}

Credentials tidied(Credentials credentials) {
    constexpr std::string_view order_mark = "\xEF\xBB\xBF";
    constexpr std::string_view spaces = " \t\r\n";
    std::string& token = credentials.token;
    token.erase(0, token.starts_with(order_mark) ? order_mark.size() : 0);
    token.erase(0, token.find_first_not_of(spaces));
    token.erase(token.find_last_not_of(spaces) + 1);
    return credentials;
}

// gRPC aborts the process on a header with other bytes, or on a key without its certificate.
Status check(const Credentials& credentials) {
    for (const auto& [name, text] :
         {std::pair("token", credentials.token), {"server_name", credentials.server_name}}) {
        if (!is_visible_ascii(text)) {
            return {Code::invalid_argument, name,
                    "must have only ASCII characters, and no white space"};
        }
    }
    if (credentials.certificate.empty() != credentials.key.empty()) {
        return {Code::invalid_argument, credentials.key.empty() ? "key" : "certificate",
                "is required, since a certificate and its key go together"};
    }
    if (!credentials.tls && !(credentials.authorities.empty() && credentials.key.empty())) {
        return {Code::invalid_argument, "tls", "must be set if there are certificates"};
    }
    return {};
}

std::string address_after_move(const std::string& address, const std::string& moved_to) {
    const std::optional<WebAddress> web = parse_web_address(address);
    if (!web) {
        return moved_to;
    }
    const std::string host = moved_to.substr(0, moved_to.rfind(':'));
    return (web->tls ? "wss://" : "ws://") + host + ":" + web->port + web->path;
}

}  // namespace isostep
