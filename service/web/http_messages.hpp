// What the web port and its site say to each other, with nothing of Beast.
#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "isostep/status.hpp"

namespace isostep::service {

/// A GET or a HEAD. A header that is absent is empty.
struct HttpRequest {
    /// Without its query.
    std::string path{};
    std::string host{};
    std::string origin{};
    /// A browser says so of what another site's page embeds or fetches.
    bool is_for_other_site = false;
    bool accepts_gzip = false;
    bool has_tls = false;
    bool wants_socket = false;
    /// From the header `authorization`, or from a WebSocket's subprotocols.
    std::string token{};
};

struct HttpResponse {
    unsigned status = 200;
    std::string body{};
    std::string content_type = "text/plain; charset=utf-8";
    std::vector<std::pair<std::string, std::string>> headers{};
};

/// Makes the connection a WebSocket that carries one call.
struct CallTerms {
    /// Such as `/isostep.v1.PlayService/Play`.
    std::string method{};
    std::string token{};
    bool takes_many_requests = false;
    std::size_t max_request_bytes = 0;
    /// Unless ok, the call ends with it at once. A page cannot read why a handshake failed.
    Status refusal{};
};

using HttpAnswer = std::variant<HttpResponse, CallTerms>;

}  // namespace isostep::service
