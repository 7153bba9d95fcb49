// A server's TLS.
#pragma once

#include <grpcpp/security/credentials.h>
#include <grpcpp/security/server_credentials.h>

#include <memory>

#include "isostep/server.hpp"

namespace isostep::service {

/// gRPC itself would start with files that it cannot use, and then fail every handshake.
Status check(const TlsFiles& files);
/// They follow the files as those change. `screen` is used only if there are any.
std::shared_ptr<grpc::ServerCredentials> server_credentials(
    const TlsFiles& files, const std::shared_ptr<grpc::AuthMetadataProcessor>& screen);
/// For calling another server, with this one's certificate if it has one. `authorities` is PEM.
std::shared_ptr<grpc::ChannelCredentials> peer_credentials(const TlsFiles& files,
                                                           const std::string& authorities);

}  // namespace isostep::service
