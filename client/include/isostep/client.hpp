// A session, connected to a server over gRPC.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "isostep/session.hpp"

namespace isostep {

struct ConnectionOptions {
    /// For connecting and for the first snapshot or state. It starts again if assets came in it.
    std::chrono::milliseconds join_timeout = std::chrono::seconds(30);
    /// How long leaving waits for the server to take the last request.
    std::chrono::milliseconds leave_timeout = std::chrono::seconds(2);
    /// One message from the server: a frame, or all the bodies for a thin client.
    std::size_t max_message_bytes = std::size_t{256} << 20U;
};

class PlayStream;

/// It has no thread: all its work, the replica's steps included, is done within its calls. It is
/// for one thread at a time.
class Client {
public:
    /// Connects to `address`, a `HOST:PORT`, and returns once the world's state is held.
    static Result<Client> join(const std::string& address, SessionOptions options,
                               const ConnectionOptions& connection = {});

    Client(Client&& other) noexcept;
    Client& operator=(Client&& other) = delete;
    /// Leaves first.
    ~Client();

    /// Takes the server's messages until one makes an event, and returns `std::monostate` if none
    /// has within `timeout`. With a zero timeout it never waits, which suits a game's own loop.
    /// Once the session has ended, it returns `event::Ended` every time.
    SessionEvent next_event(std::chrono::milliseconds timeout = std::chrono::milliseconds::max());
    /// Sets what the player does from now on. Each tick's input is sent once: from here, or else by
    /// the next call of `next_event`.
    Status set_input(const Input& input);
    /// Sends what is unsent and gives up the seat. The last state stays readable.
    void leave();

    /// Whether the session goes on. If not, `session().status()` says why.
    [[nodiscard]] bool active() const { return session_.phase() != Session::Phase::ended; }
    /// The seat, the tick, the hash and the bodies.
    [[nodiscard]] const Session& session() const { return session_; }

private:
    Client(Session session, const std::string& address, const ConnectionOptions& connection);

    [[nodiscard]] bool behind() const;
    void send_if_due();

    Session session_;
    std::unique_ptr<PlayStream> stream_;
    std::chrono::milliseconds leave_timeout_;
};

}  // namespace isostep
