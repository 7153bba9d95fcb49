// A server in this process on a free loopback port, and real stubs that call it.
#pragma once

#include <gmock/gmock.h>
#include <grpcpp/client_context.h>
#include <grpcpp/create_channel.h>

#include <memory>
#include <string>

#include "isostep/server.hpp"
#include "isostep/v1/audit_service.grpc.pb.h"
#include "isostep/v1/play_service.grpc.pb.h"
#include "isostep/v1/world_service.grpc.pb.h"
#include "room/arena.hpp"
#include "room/peer.hpp"

namespace isostep::test {

/// The protobuf message with the same bytes as one of ours.
template <class Proto>
Proto parse(const std::string& bytes) {
    Proto message;
    EXPECT_TRUE(message.ParseFromString(bytes));
    return message;
}

v1::Batch batch_of(std::vector<Command> commands);

template <class Response>
struct Answer {
    grpc::Status status;
    Response response;

    const Response* operator->() const { return &response; }
};

/// Matches a status by its code and a part of its message.
::testing::AssertionResult fails(const grpc::Status& status, grpc::StatusCode code,
                                 const std::string& part);

/// A connection of its own. A narrow one buffers little, so the server soon feels a reader stop.
std::shared_ptr<grpc::Channel> connect_to(const std::string& address, bool narrow = false);

/// One play stream.
class Connection {
public:
    explicit Connection(const std::shared_ptr<grpc::Channel>& channel);
    ~Connection();

    bool send(const play::Request& request);
    /// Reads one message into `peer`. Returns false at the end of the stream.
    bool read();
    void read_to_tick(Tick tick);
    template <class T>
    T read_until() {
        while (peer.all<T>().empty() && read()) {
        }
        return peer.last<T>();
    }
    /// Reads to the end, and checks that the call's status repeats the last message.
    play::Closed finish();

    Peer peer;
    grpc::ClientContext context;
    std::unique_ptr<grpc::ClientReaderWriter<v1::PlayRequest, v1::PlayResponse>> stream;

private:
    bool finished_ = false;
};

class Served {
public:
    explicit Served(const ServiceLimits& limits = {});

    [[nodiscard]] std::shared_ptr<grpc::Channel> connect(bool narrow = false) const {
        return connect_to(server.address(), narrow);
    }

    template <class Stub, class Request, class Response>
    Answer<Response> call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                       Response*),
                          const Request& request) {
        grpc::ClientContext context;
        Stub stub(channel);
        Answer<Response> answer;
        answer.status = (stub.*method)(&context, request, &answer.response);
        return answer;
    }

    // These act on the world "arena" unless told otherwise.
    template <class Request>
    static Request about(const std::string& world_id = "arena") {
        Request request;
        request.set_world_id(world_id);
        return request;
    }
    Answer<v1::CreateWorldResponse> create(const Scene& scene = arena(),
                                           v1::Clock clock = v1::CLOCK_UNSPECIFIED,
                                           const std::string& world_id = "arena");
    Answer<v1::StepWorldResponse> step(Tick ticks, const std::string& world_id = "arena");
    Answer<v1::ApplyCommandsResponse> apply(std::vector<Command> commands);
    v1::WorldInfo info(const std::string& world_id = "arena");
    std::string snapshot(SnapshotAssets assets = SnapshotAssets::carried);
    /// Returns once the first answer has been read.
    std::unique_ptr<Connection> join(const play::Join& join, bool narrow = false) const;

    Server server;
    std::shared_ptr<grpc::Channel> channel;
};

using Worlds = v1::WorldService::Stub;
using Audit = v1::AuditService::Stub;

/// The arena with far-off static bodies that have long names, to make large messages cheaply.
Scene padded_arena(std::uint32_t kibibytes);

}  // namespace isostep::test
