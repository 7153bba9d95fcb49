// One call of PlayService/Play, as bytes in each direction.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "isostep/credentials.hpp"
#include "isostep/status.hpp"
#include "poller.hpp"

namespace isostep {

/// It runs on its caller's thread, and holds at most one message each way. A caller that does not
/// read therefore pushes back on the server, and no queue grows here.
class PlayStream {
public:
    /// Breaks off the call if it still runs.
    virtual ~PlayStream() = default;

    [[nodiscard]] virtual bool has_message() const = 0;
    /// Only if `has_message()`.
    virtual std::string take_message() = 0;

    [[nodiscard]] virtual bool can_write() const = 0;
    /// These two only if `can_write()`.
    virtual void write(const std::string& bytes) = 0;
    virtual void close_writing() = 0;

    /// The server's numeric address, without its port. Empty until a message has come.
    [[nodiscard]] virtual std::string peer_host() const = 0;

    /// The call's status, once it has ended and every message has been taken.
    [[nodiscard]] virtual std::optional<Status> outcome() const = 0;
};

struct StreamOptions {
    /// It must outlive the stream.
    const PollerSlot& slot;
    const std::string& address;
    const Credentials& credentials;
    std::size_t max_message_bytes;
};

std::unique_ptr<PlayStream> open_socket_stream(const StreamOptions& options);

/// Null in a library without gRPC. grpc_stream.cpp or no_grpc.cpp defines it.
extern std::unique_ptr<PlayStream> (*const open_grpc_stream)(const StreamOptions& options);

}  // namespace isostep
