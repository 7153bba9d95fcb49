// The probes and the metrics. docs/deployment.md lists the paths and the metrics.
#pragma once

#include "isostep/host/host.hpp"
#include "web/http_messages.hpp"

namespace isostep::service {

inline bool is_probe(const std::string& path) { return path == "/healthz" || path == "/readyz"; }

/// `host` is null while the server is starting.
HttpResponse answer_monitor(Host* host, const std::string& path);

}  // namespace isostep::service
