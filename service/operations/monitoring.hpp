// What a server's HTTP port answers. docs/deployment.md lists the paths and the metrics.
#pragma once

#include "isostep/host/host.hpp"
#include "operations/http.hpp"

namespace isostep::service {

/// `host` is null while the server is starting.
HttpResponse answer_monitor(Host* host, const std::string& path);

}  // namespace isostep::service
