// The three gRPC services. Each is a thin adapter over the host, which must outlive it.
#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>
#include <mutex>
#include <set>

#include "isostep/host/host.hpp"
#include "isostep/host/udp_port.hpp"
#include "log.hpp"

namespace isostep::service {

std::unique_ptr<grpc::Service> make_world_service(Host& host, const Log& log);
std::unique_ptr<grpc::Service> make_audit_service(Host& host);

class PlayStream;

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

/// Without `udp`, no client is offered datagrams.
std::unique_ptr<grpc::Service> make_play_service(Host& host, Lobby& lobby, UdpPort* udp,
                                                 const Log& log);

}  // namespace isostep::service
