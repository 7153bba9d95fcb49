#include "connection.hpp"

#include <algorithm>
#include <utility>

#include "address.hpp"
#include "isostep/sealed_channel.hpp"

namespace isostep {
namespace {

using play::Path;

/// No more is read while the link holds so much.
constexpr std::size_t max_waiting_bytes = std::size_t{4} << 20U;

constexpr std::size_t datagram_head_bytes = 20 + 8 + SealedChannel::overhead_bytes;
constexpr std::size_t message_head_bytes = 20 + 32 + 9 + 5;

LinkConditions other_way(LinkConditions conditions) {
    conditions.seed = ~conditions.seed;
    return conditions;
}

}  // namespace

Connection::Connection(const PollerSlot& slot, const std::string& address,
                       const ConnectionOptions& options)
    : slot_(slot),
      stream_((parse_web_address(address) ? open_socket_stream : open_grpc_stream)(
          {slot, address, options.credentials, options.max_message_bytes})),
      is_simulated_(!options.simulated_link.is_perfect()),
      out_(options.simulated_link),
      in_(other_way(options.simulated_link)) {}

void Connection::open_datagrams(const play::DatagramOffer& offer) {
    if (!datagrams_) {
        datagrams_.emplace(slot_, stream_->peer_host(), offer);
    }
}

void Connection::pump() {
    if (!slot_.is_shared) {
        slot_.poller->poll();
    }
    const Time now = steady_time();
    pump_out(now);
    pump_in(now);
}

void Connection::pump_out(Time now) {
    while (std::optional<LossyLink::Parcel> parcel = out_.take(now)) {
        if (parcel->path == Path::stream) {
            --requests_on_link_;
            unwritten_.push_back(std::move(parcel->bytes));
        } else if (datagrams_) {
            datagrams_->send(parcel->bytes);
        }
    }
    if (stream_->can_write() && !unwritten_.empty()) {
        stream_->write(unwritten_.front());
        unwritten_.pop_front();
    } else if (stream_->can_write() && closing_ && requests_on_link_ == 0) {
        stream_->close_writing();
    }
}

// On a real link one message is read at a time, so that a slow game pushes back on the server.
void Connection::pump_in(Time now) {
    if (stream_->has_message() &&
        (is_simulated_ ? in_.waiting_bytes() < max_waiting_bytes : responses_on_link_ == 0)) {
        std::string message = stream_->take_message();
        bytes_received_ += message.size() + message_head_bytes;
        ++responses_on_link_;
        in_.send(Path::stream, std::move(message), now);
    }
    while (datagrams_ && in_.waiting_bytes() < max_waiting_bytes) {
        std::optional<std::string> datagram = datagrams_->receive();
        if (!datagram) {
            break;
        }
        bytes_received_ += datagram->size() + datagram_head_bytes;
        in_.send(Path::datagram, *std::move(datagram), now);
    }
}

Time Connection::next_due() const {
    const bool can_read = stream_->has_message() && in_.waiting_bytes() < max_waiting_bytes;
    return can_read ? Time::min()
                    : std::min(out_.next_arrival().value_or(Time::max()),
                               in_.next_arrival().value_or(Time::max()));
}

bool Connection::has_message() const {
    const std::optional<Time> arrival = in_.next_arrival();
    return arrival && *arrival <= steady_time();
}

LossyLink::Parcel Connection::take_message() {
    LossyLink::Parcel parcel = in_.take(steady_time()).value();
    responses_on_link_ -= parcel.path == Path::stream ? 1 : 0;
    return parcel;
}

bool Connection::can_write() const {
    return !closing_ && (is_simulated_ ? unwritten_.size() < play::max_inputs_per_request
                                       : unwritten_.empty() && stream_->can_write());
}

void Connection::write(Path path, std::string bytes) {
    const Time now = steady_time();
    requests_on_link_ += path == Path::stream ? 1 : 0;
    out_.send(path, std::move(bytes), now);
    pump_out(now);
}

std::optional<Status> Connection::outcome() const {
    return responses_on_link_ == 0 ? stream_->outcome() : std::nullopt;
}

std::uint64_t Connection::take_bytes_received() { return std::exchange(bytes_received_, 0); }

}  // namespace isostep
