#include "datagram_socket.hpp"

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <deque>
#include <utility>

#include "isostep/sealed_channel.hpp"

namespace isostep {
namespace {

namespace asio = boost::asio;
using asio::ip::udp;
using boost::system::error_code;

/// Later ones wait in the system's buffer, or are lost.
constexpr std::size_t max_waiting_packets = 256;

}  // namespace

/// The read that is out owns it too.
struct DatagramSocket::Parts : std::enable_shared_from_this<Parts> {
    Parts(const PollerSlot& its_slot, const std::string& host, const play::DatagramOffer& offer)
        : slot(&its_slot),
          channel(SealedChannel::End::client, offer.connection_id, offer.key),
          server(asio::ip::make_address(host), static_cast<std::uint16_t>(offer.port)),
          socket(slot->poller->sockets(), udp::endpoint(server.protocol(), 0)) {
        socket.non_blocking(true);
    }

    void read() {
        if (waiting.size() >= max_waiting_packets || std::exchange(is_reading, true)) {
            return;
        }
        socket.async_receive_from(asio::buffer(packet), sender,
                                  [self = shared_from_this()](error_code error, std::size_t size) {
                                      self->is_reading = false;
                                      if (!error && self->slot != nullptr) {
                                          self->waiting.emplace_back(self->packet.data(), size);
                                          self->slot->note_news();
                                          self->read();
                                      }
                                  });
    }

    /// Null once it is closed.
    const PollerSlot* slot;
    SealedChannel channel;
    udp::endpoint server;
    udp::socket socket;
    bool is_reading = false;
    std::deque<std::string> waiting;
    udp::endpoint sender;
    std::array<char, 1500> packet{};
};

DatagramSocket::DatagramSocket(const PollerSlot& slot, const std::string& host,
                               const play::DatagramOffer& offer) {
    try {
        parts_ = std::make_shared<Parts>(slot, host, offer);
        parts_->read();
    } catch (const boost::system::system_error&) {
        parts_ = nullptr;
    }
}

DatagramSocket::~DatagramSocket() {
    if (parts_) {
        error_code ignored;
        parts_->slot = nullptr;
        ignored = parts_->socket.close(ignored);
    }
}

void DatagramSocket::send(const std::string& bytes) {
    if (const std::optional<std::string> packet =
            parts_ ? parts_->channel.seal(bytes) : std::nullopt) {
        error_code lost;
        parts_->socket.send_to(asio::buffer(*packet), parts_->server, 0, lost);
    }
}

// The seal shows whose a packet is. Its address does not: a server may answer from another.
std::optional<std::string> DatagramSocket::receive() {
    while (parts_ && !parts_->waiting.empty()) {
        auto opened = parts_->channel.open(parts_->waiting.front());
        parts_->waiting.pop_front();
        if (opened) {
            return std::move(opened->bytes);
        }
    }
    if (parts_) {
        parts_->read();
    }
    return std::nullopt;
}

}  // namespace isostep
