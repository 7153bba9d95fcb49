// The three gRPC services. Each is a thin adapter over the host, which must outlive it.
#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "isostep/access/gate.hpp"
#include "isostep/host/host.hpp"
#include "isostep/host/udp_port.hpp"
#include "operations/lifecycle.hpp"
#include "operations/log.hpp"
#include "operations/public_address.hpp"

namespace isostep::service {

class PlayStream;
class Shelf;

/// The play streams that have yet to send their `Join`, and so have no world to tell them anything.
class Lobby {
public:
    /// Returns false once the lobby has closed.
    bool enter(const std::shared_ptr<PlayStream>& stream);
    /// Returns whether the stream was still here. If so, it is the caller's to deal with.
    bool leave(const std::shared_ptr<PlayStream>& stream);
    /// Tells those that are here that the server is stopping.
    void close();

private:
    std::mutex mutex_;
    std::set<std::shared_ptr<PlayStream>> streams_;
    bool closed_ = false;
};

/// What the services use of their server.
struct Premises {
    Host& host;
    Gate& gate;
    Lobby& lobby;
    Lifecycle& lifecycle;
    const PublicAddress& address;
    const TlsFiles& tls;
    const Log& log;
    Shelf& shelf;
    /// Without one, no client is offered datagrams.
    UdpPort* udp;
};

/// All three, each behind its guard.
std::vector<std::unique_ptr<grpc::Service>> make_services(const Premises& premises);

std::unique_ptr<grpc::Service> make_world_service(const Premises& premises);
std::unique_ptr<grpc::Service> make_audit_service(const Premises& premises);
std::unique_ptr<grpc::Service> make_play_service(const Premises& premises);

}  // namespace isostep::service
