// A WebSocket that carries one call. docs/web.md specifies what it says.
#pragma once

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

#include "isostep/web_stream.hpp"
#include "web/relay.hpp"

namespace isostep::service {

using BeastRequest = boost::beast::http::request<boost::beast::http::empty_body>;

/// A connection, which lives for as long as it has an operation under way.
class Visit {
public:
    virtual ~Visit() = default;

    /// Without a word.
    virtual void cut_off() = 0;
};

/// What all calls of a port share.
struct Switchboard {
    std::shared_ptr<grpc::Channel> channel{};
    Relay::Post post{};
    /// How long a call may wait for its first request.
    std::chrono::milliseconds first_request_timeout{};
    /// What all may yet buffer of the requests that are arriving. It outlives them.
    std::int64_t* spare_bytes = nullptr;
};

/// From the header, or else from the subprotocols.
std::string token_in(const BeastRequest& request);

/// Answers the handshake. `ticket` is dropped when the connection and its call have both ended.
std::shared_ptr<Visit> start_socket_call(WebStream stream, const BeastRequest& handshake,
                                         CallTerms terms, Switchboard switchboard,
                                         std::shared_ptr<void> ticket);

}  // namespace isostep::service
