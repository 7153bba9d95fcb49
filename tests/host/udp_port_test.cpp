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

TEST(UdpPort, AnswersOnlyItsClientWhereverThatMovesAndNeverAStranger) {
    std::shared_ptr<UdpPort::Connection> echo;
    std::mutex mutex;
    const std::unique_ptr<UdpPort> port = *UdpPort::open("127.0.0.1", 0);
    std::unique_lock lock(mutex);
    echo = port->connect([&](std::string_view bytes) {
        const std::lock_guard held(mutex);
        echo->send(bytes);
    });
    lock.unlock();
    SealedChannel channel(SealedChannel::End::client, echo->offer().connection_id,
                          echo->offer().key);
    const Socket home(port->port());
    const Socket away(port->port());
    const Socket stranger(port->port());

    const std::string first = *channel.seal("one");
    home.send(first);
    EXPECT_EQ(channel.open(home.receive()).value().bytes, "one");

    std::string forged = *channel.seal("two");
    forged.back() = static_cast<char>(~forged.back());
    for (const std::string& packet :
         {first, forged, std::string(), std::string(1400, 'x'), std::string(9000, 'x')}) {
        stranger.send(packet);
    }
    // The port takes packets in order, so by this answer it has seen all of those.
    away.send(*channel.seal("three"));
    EXPECT_EQ(channel.open(away.receive()).value().bytes, "three");
    EXPECT_EQ(stranger.receive(0), "");
    EXPECT_EQ(home.receive(0), "");
}

TEST(UdpPort, OneThatIsTakenIsRefusedWithItsNumber) {
    const std::unique_ptr<UdpPort> port = *UdpPort::open("127.0.0.1", 0);
    const Status status = UdpPort::open("127.0.0.1", port->port()).status();
    EXPECT_EQ(status.code, Code::unavailable);
    EXPECT_NE(status.message.find(std::to_string(port->port())), std::string::npos);
}

}  // namespace
}  // namespace isostep::service
