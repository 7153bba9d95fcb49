// A session, connected to a server over gRPC or a WebSocket, and UDP.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "isostep/credentials.hpp"
#include "isostep/lossy_link.hpp"
#include "isostep/session.hpp"

namespace isostep {

struct ConnectionOptions {
    /// For connecting and for the first snapshot or state. It starts again if assets came in it.
    std::chrono::milliseconds join_timeout = std::chrono::seconds(30);
    /// How long leaving waits for the server to take the last request.
    std::chrono::milliseconds leave_timeout = std::chrono::seconds(2);
    /// One message from the server: a frame, or all the bodies for a thin client.
    std::size_t max_message_bytes = std::size_t{256} << 20U;
    /// Sends inputs and gets frames by UDP while that works. Otherwise all goes on the stream.
    bool udp = true;
    /// Adds lag and loss, to try a game on a bad network.
    LinkConditions simulated_link{};
    /// They also go to any server that the world moves to.
    Credentials credentials{};
};

class Connection;
struct PollerSlot;

/// It has no thread: all its work, the replica's steps included, is done within its calls. It is
/// for one thread at a time.
class Client {
public:
    /// Connects, and returns once the world's state is held. `address` is the `HOST:PORT` of a
    /// server's gRPC, or the URL of its web port, such as `ws://127.0.0.1:8080`.
    static Result<Client> join(const std::string& address, SessionOptions options,
                               const ConnectionOptions& connection = {});

    Client(Client&& other) noexcept;
    Client& operator=(Client&& other) = delete;
    /// Leaves first.
    ~Client();

    /// Takes the server's messages until one makes an event, and returns `std::monostate` if none
    /// has within `timeout`. Meanwhile it predicts once for each tick, and reconnects. Once the
    /// session has ended, it returns `event::Ended` every time.
    SessionEvent next_event(std::chrono::milliseconds timeout = std::chrono::milliseconds::max());
    /// For a game's own loop, once for each picture. It takes what has arrived, sends what is due
    /// and then predicts, with at most one rollback. It never waits, and leaves a backlog that
    /// takes more than 50 ms for the next call.
    std::vector<SessionEvent> update();
    /// Sets what the player does from now on. Each tick's input is sent once: from here, or else by
    /// the next call of `next_event`.
    Status set_input(const Input& input);
    // As in `Session`.
    Status send_message(std::string data) { return session_.send_message(std::move(data)); }
    void set_ready() { session_.set_ready(); }
    Status set_view(const play::View& view) { return session_.set_view(view); }
    /// Replaces its token, before that expires, with one for the same player and world.
    Status renew_token(std::string token);
    /// Sends what is unsent and gives up the seat. The last state stays readable.
    void leave();

    /// Whether the session goes on. If not, `session().status()` says why.
    [[nodiscard]] bool active() const { return session_.phase() != Session::Phase::ended; }
    /// The seat, the tick, the hash and the bodies.
    [[nodiscard]] const Session& session() const { return session_; }
    /// Of the server that has its world, as far as it knows.
    [[nodiscard]] const std::string& address() const { return address_; }
    /// Since the join, with the packets' headers.
    [[nodiscard]] std::uint64_t bytes_received() const { return bytes_received_; }

private:
    friend class ClientGroup;

    static Result<Client> join(const std::string& address, SessionOptions options,
                               const ConnectionOptions& connection, const PollerSlot& slot);
    Client(Session session, std::string address, ConnectionOptions options, const PollerSlot& slot);

    void await_state();
    /// Does the next thing that needs no waiting. Absent if there is none.
    std::optional<SessionEvent> work();
    std::optional<SessionEvent> read();
    /// When it has work, unless news comes first.
    [[nodiscard]] Time next_due() const;
    void send_if_due();

    Session session_;
    std::string address_;
    ConnectionOptions options_;
    std::unique_ptr<const PollerSlot> slot_;
    /// Null while it has none.
    std::unique_ptr<Connection> connection_;
    std::uint64_t bytes_received_ = 0;
};

}  // namespace isostep
