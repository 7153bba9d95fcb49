// What `view` and `demo --play` share: a server on this machine, for a browser.
#pragma once

#include "isostep/server.hpp"
#include "output.hpp"

namespace isostep::cli {

/// It has no keys, so `http` must be on loopback. If that is empty, it takes a free port.
Result<Server> start_for_browser(const std::string& http, ServerOptions options = {});
/// For a failure of that.
Exit fail_start(const Status& status);

/// Prints the address of a page of the inspector, and how to stop. From then on a signal only makes
/// `interrupted` true.
void invite(const Server& server, const std::string& route);

}  // namespace isostep::cli
