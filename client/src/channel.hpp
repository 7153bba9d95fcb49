// How every connection of this library is made, and how its failures read.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/support/status.h>

#include <cstddef>
#include <memory>
#include <string>

#include "isostep/status.hpp"

namespace isostep {

/// A connection of its own, without TLS. It connects on its first call.
std::shared_ptr<grpc::Channel> open_channel(const std::string& address,
                                            std::size_t max_message_bytes);

/// The status of a call to `address`. A failure of the connection itself names the address.
Status to_status(const grpc::Status& status, const std::string& address);

}  // namespace isostep
