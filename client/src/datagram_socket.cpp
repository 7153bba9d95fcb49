#include "datagram_socket.hpp"

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

#include "isostep/sealed_channel.hpp"

namespace isostep {
namespace {

namespace asio = boost::asio;
using asio::ip::udp;
using boost::system::error_code;

/// No operation waits on it, so it needs no thread, and all clients can share it.
std::shared_ptr<asio::io_context> shared_context() {
    static const auto context = std::make_shared<asio::io_context>();
    return context;
}

}  // namespace

struct DatagramSocket::Parts {
    SealedChannel channel;
    std::shared_ptr<asio::io_context> context = shared_context();
    udp::socket socket{*context};
    udp::endpoint server{};
};

DatagramSocket::DatagramSocket(const std::string& host, const play::DatagramOffer& offer)
    : parts_(new Parts{{SealedChannel::End::client, offer.connection_id, offer.key}}) {
    try {
        parts_->server = {asio::ip::make_address(host), static_cast<std::uint16_t>(offer.port)};
        parts_->socket.open(parts_->server.protocol());
        parts_->socket.non_blocking(true);
    } catch (const boost::system::system_error&) {
        parts_->socket = udp::socket(*parts_->context);
    }
}

DatagramSocket::~DatagramSocket() = default;

void DatagramSocket::send(const std::string& bytes) {
    if (const std::optional<std::string> packet = parts_->channel.seal(bytes)) {
        error_code lost;
        parts_->socket.send_to(asio::buffer(*packet), parts_->server, 0, lost);
    }
}

// The seal shows whose a packet is. Its address does not: a server may answer from another.
std::optional<std::string> DatagramSocket::receive() {
    constexpr int most_strays = 64;
    std::array<char, 1500> packet{};
    for (int strays = 0; strays < most_strays; ++strays) {
        udp::endpoint sender;
        error_code error;
        const std::size_t size =
            parts_->socket.receive_from(asio::buffer(packet), sender, 0, error);
        if (error) {
            break;
        }
        if (auto opened = parts_->channel.open({packet.data(), size})) {
            return std::move(opened->bytes);
        }
    }
    return std::nullopt;
}

}  // namespace isostep
