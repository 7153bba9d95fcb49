// How every connection of this library is made, and how its failures read.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/support/status.h>

#include <cstddef>
#include <memory>
#include <string>

#include "address.hpp"

namespace isostep {

/// A connection of its own. It connects on its first call. With a bad address or bad credentials,
/// every call fails.
std::shared_ptr<grpc::Channel> open_channel(const std::string& address,
                                            const Credentials& credentials,
                                            std::size_t max_message_bytes);
void show_token(const Credentials& credentials, grpc::ClientContext& context);

/// The status of a call to `address`. A failure of the connection itself names the address.
Status to_status(const grpc::Status& status, const std::string& address);

}  // namespace isostep
