// A session's options and events as the bytes of proto/isostep/web/v1/module.proto.
#pragma once

#include "isostep/session.hpp"

namespace isostep::web {

Result<SessionOptions> decode_options(std::string_view bytes);

/// Empty for `std::monostate`.
std::string encode(const SessionEvent& event);
std::string encode(const NetworkFigures& figures);
std::string encode(const std::vector<SeatState>& seats);

}  // namespace isostep::web
