// How every connection of this library is made, and how its failures read.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/support/status.h>

#include <cstddef>
#include <memory>
#include <string>

#include "isostep/status.hpp"

namespace isostep {

/// HOST:PORT, or a Unix socket as gRPC names it.
Status check_address(const std::string& address);

/// A connection of its own, without TLS. It connects on its first call. With a bad address, every
/// call fails.
std::shared_ptr<grpc::Channel> open_channel(const std::string& address,
                                            std::size_t max_message_bytes);

/// The status of a call to `address`. A failure of the connection itself names the address.
Status to_status(const grpc::Status& status, const std::string& address);

}  // namespace isostep
