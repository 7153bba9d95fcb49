// The UDP port, against plain sockets on loopback.
#include "isostep/host/udp_port.hpp"

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <mutex>

#include "isostep/sealed_channel.hpp"

namespace isostep::service {
namespace {

class Socket {
public:
    explicit Socket(std::uint16_t port) : handle_(socket(AF_INET, SOCK_DGRAM, 0)) {
        const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
        EXPECT_EQ(connect(handle_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)),
                  0);
    }
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket() { close(handle_); }

    void send(const std::string& packet) const {
        EXPECT_GE(write(handle_, packet.data(), packet.size()), 0);
    }

    /// Empty if none comes in time.
    [[nodiscard]] std::string receive(int timeout_ms = 60'000) const {
        pollfd wanted{handle_, POLLIN, 0};
        std::array<char, 1500> packet{};
        const auto size =
            poll(&wanted, 1, timeout_ms) == 1 ? read(handle_, packet.data(), packet.size()) : 0;
        return {packet.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
    }

private:
    int handle_;
};

/// Answers each packet with one whose number is the packet's size, and then with `flood` large
/// ones. A packet of digits is a proof.
class Echo {
public:
    explicit Echo(int flood = 0) {
        const std::lock_guard lock(mutex_);
        connection_ = port_->connect([this, flood](std::string_view bytes) {
            const std::lock_guard held(mutex_);
            connection_->prove(
                static_cast<std::uint32_t>(std::strtoul(std::string(bytes).c_str(), nullptr, 10)));
            for (int i = 0; i < flood; ++i) {
                play::DatagramWriter large(0, 0);
                large.add(play::encode(play::Response{play::GameNotice{std::string(1000, 'x')}}));
                connection_->send(large.bytes());
            }
            connection_->send(play::DatagramWriter(bytes.size(), 0).bytes());
        });
        channel.emplace(SealedChannel::End::client, connection_->offer().connection_id,
                        connection_->offer().key);
    }

    [[nodiscard]] std::uint16_t port() const { return port_->port(); }
    play::Datagram next_at(const Socket& socket) {
        return *play::decode_datagram(channel->open(socket.receive()).value().bytes);
    }

    std::optional<SealedChannel> channel;

private:
    std::mutex mutex_;
    std::shared_ptr<UdpPort::Connection> connection_;
    std::unique_ptr<UdpPort> port_ = *UdpPort::open("127.0.0.1", 0);
};

TEST(UdpPort, AnswersOnlyItsClientWhereverThatMovesAndNeverAStranger) {
    Echo echo;
    const Socket home(echo.port());
    const Socket away(echo.port());
    const Socket stranger(echo.port());

    const std::string first = *echo.channel->seal("one");
    home.send(first);
    EXPECT_EQ(echo.next_at(home).number, 3U);

    std::string forged = *echo.channel->seal("forged");
    forged.back() = static_cast<char>(~forged.back());
    for (const std::string& packet :
         {first, forged, std::string(), std::string(1400, 'x'), std::string(9000, 'x')}) {
        stranger.send(packet);
    }
    // The port takes packets in order, so by this answer it has seen all of those.
    away.send(*echo.channel->seal("three"));
    EXPECT_EQ(echo.next_at(away).number, 5U);
    EXPECT_EQ(stranger.receive(0), "");
    EXPECT_EQ(home.receive(0), "");
}

TEST(UdpPort, SendsAnAddressLittleUntilItHasShownThatItListens) {
    Echo echo(2);
    const std::array<Socket, 2> sockets{Socket(echo.port()), Socket(echo.port())};
    for (const Socket& socket : sockets) {
        socket.send(*echo.channel->seal("hello"));
        const play::Datagram small = echo.next_at(socket);
        EXPECT_EQ(small.number, 5U);
        socket.send(*echo.channel->seal(std::to_string(small.challenge)));
        for (const std::size_t messages : {1, 1, 0}) {
            const play::Datagram next = echo.next_at(socket);
            EXPECT_EQ(next.messages.size(), messages);
            EXPECT_EQ(next.challenge, 0U);
        }
    }
}

TEST(UdpPort, OneThatIsTakenIsRefusedWithItsNumber) {
    const std::unique_ptr<UdpPort> port = *UdpPort::open("127.0.0.1", 0);
    const Status status = UdpPort::open("127.0.0.1", port->port()).status();
    EXPECT_EQ(status.code, Code::unavailable);
    EXPECT_NE(status.message.find(std::to_string(port->port())), std::string::npos);
}

}  // namespace
}  // namespace isostep::service
