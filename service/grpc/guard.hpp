// What stands between gRPC and every call.
#pragma once

#include <grpcpp/security/auth_metadata_processor.h>
#include <grpcpp/server_context.h>

#include "isostep/access/gate.hpp"
#include "isostep/host/meters.hpp"

namespace isostep::service {

/// A stream that is to last no longer than its token.
class Expiring {
public:
    virtual ~Expiring() = default;

    virtual void expire_after(Duration time) = 0;
};

/// The grant of the token in the call's `authorization` header.
Result<Grant> admit(Gate& gate, const grpc::CallbackServerContext& context);

/// Turns strangers, players and spectators away by a call's headers, before gRPC reads its request.
/// Parsed, that could take many times its size. gRPC allows this only under TLS.
std::shared_ptr<grpc::AuthMetadataProcessor> make_screen(Gate& gate, Meters& meters);

}  // namespace isostep::service
