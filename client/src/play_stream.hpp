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
/// read therefore pushes back on the server, through HTTP/2's flow control, and no queue grows
/// here.
class PlayStream {
public:
    /// `slot` must outlive it.
    PlayStream(const PollerSlot& slot, const std::string& address, const Credentials& credentials,
               std::size_t max_message_bytes);
    PlayStream(const PlayStream&) = delete;
    PlayStream& operator=(const PlayStream&) = delete;
    /// Breaks off the call if it still runs.
    ~PlayStream();

    [[nodiscard]] bool has_message() const;
    /// Only if `has_message()`.
    std::string take_message();

    [[nodiscard]] bool can_write() const;
    /// These two only if `can_write()`.
    void write(const std::string& bytes);
    void close_writing();

    /// The server's numeric address, without its port. Empty until a message has come.
    [[nodiscard]] std::string peer_host() const;

    /// The call's status, once it has ended and every message has been taken.
    [[nodiscard]] std::optional<Status> outcome() const;

private:
    struct Call;
    std::unique_ptr<Call> call_;
};

}  // namespace isostep
