// A request in plain HTTP/1.1, to a sidecar or a probe.
#pragma once

#include <string>

#include "operations/listen_address.hpp"

namespace isostep::service {

/// Returns the body of a reply whose status is 200. It waits for up to two seconds.
Result<std::string> http_call(const ListenAddress& address, const std::string& method,
                              const std::string& path, const std::string& json = "");

}  // namespace isostep::service
