// One stream to a server, the datagrams that go with it, and the simulated link in front of both.
#pragma once

#include <deque>

#include "datagram_socket.hpp"
#include "isostep/client.hpp"
#include "play_stream.hpp"

namespace isostep {

class Connection {
public:
    /// `slot` must outlive it.
    Connection(const PollerSlot& slot, const std::string& address,
               const ConnectionOptions& options);

    /// Unless they are open already.
    void open_datagrams(const play::DatagramOffer& offer);
    /// Moves what can be moved now, in both directions.
    void pump();
    /// When there is more to move, unless news comes first.
    [[nodiscard]] Time next_due() const;

    [[nodiscard]] bool has_message() const;
    /// Only if `has_message()`.
    LossyLink::Parcel take_message();

    /// Whether the stream has room for a request.
    [[nodiscard]] bool can_write() const;
    void write(play::Path path, std::string bytes);
    /// After all that has been written.
    void close_writing() { closing_ = true; }

    /// The stream's status, once it has ended and every message has been taken.
    [[nodiscard]] std::optional<Status> outcome() const;
    /// Since the last call, with the headers of IPv4 and UDP, or of TCP, HTTP/2 and gRPC.
    std::uint64_t take_bytes_received();

private:
    void pump_out(Time now);
    void pump_in(Time now);

    const PollerSlot& slot_;
    std::unique_ptr<PlayStream> stream_;
    std::optional<DatagramSocket> datagrams_;
    bool is_simulated_;
    LossyLink out_;
    LossyLink in_;
    // Of the stream's messages: those in the two links, and those through `out_` that await it.
    std::size_t requests_on_link_ = 0;
    std::size_t responses_on_link_ = 0;
    std::deque<std::string> unwritten_;
    bool closing_ = false;
    std::uint64_t bytes_received_ = 0;
};

}  // namespace isostep
