// The server's UDP socket. It opens each packet with the key of the connection that it names, and
// sends nothing but to the address of a packet that it has opened.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "isostep/play_messages.hpp"

namespace isostep::service {

/// Any thread may call any function.
class UdpPort {
public:
    /// One client's. Its packets are taken for as long as it lives, which may be longer than the
    /// port.
    class Connection {
    public:
        virtual ~Connection() = default;

        [[nodiscard]] virtual const play::DatagramOffer& offer() const = 0;
        /// Takes an encoded `play::Datagram`. It never waits: what the system has no room for is
        /// lost, like any datagram.
        virtual void send(std::string bytes) = 0;
        /// Takes a `play::Ping::challenge`. Anyone can write any sender on a packet, so until that
        /// is right, an address is sent only a few times what came from it.
        virtual void prove(std::uint32_t challenge) = 0;
    };

    /// Takes the bytes of a packet on the port's own thread. It must be short, and must not throw.
    using Handler = std::function<void(std::string_view bytes)>;

    /// Binds each address that `host` stands for. Port 0 takes a free one.
    static Result<std::unique_ptr<UdpPort>> open(const std::string& host, std::uint16_t port);
    /// No handler runs once this has returned.
    ~UdpPort();

    [[nodiscard]] std::uint16_t port() const;
    /// With a new id and key.
    std::shared_ptr<Connection> connect(Handler handler);

private:
    class Parts;
    explicit UdpPort(std::shared_ptr<Parts> parts) : parts_(std::move(parts)) {}

    std::shared_ptr<Parts> parts_;
};

}  // namespace isostep::service
