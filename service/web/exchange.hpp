// A connection's one HTTP request, and its response.
#pragma once

#include "web/socket_call.hpp"
#include "web/web_port.hpp"
#include "web/web_tls.hpp"

namespace isostep::service {

/// Takes the connection over, with its handshake unanswered.
using CallTaker = std::function<void(WebStream, const BeastRequest&, CallTerms)>;

/// `tls` and `handler` must outlive it.
std::shared_ptr<Visit> start_exchange(WebStream stream, WebTls& tls,
                                      const WebPort::Handler& handler, CallTaker take_call);

}  // namespace isostep::service
