// What stands between gRPC and every call.
#pragma once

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

}  // namespace isostep::service
