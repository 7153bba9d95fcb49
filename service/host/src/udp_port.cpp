#include "isostep/host/udp_port.hpp"

#include <algorithm>
#include <array>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <list>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <unordered_map>
#include <utility>

#include "isostep/sealed_channel.hpp"

namespace isostep::service {
namespace {

namespace asio = boost::asio;
using asio::ip::udp;
using boost::system::error_code;

/// A thousand players' packets for a few ticks, if the system allows as much.
constexpr int buffer_bytes = 4 << 20;

// To be woken for a packet costs more than to read it. So after a round that found this many, the
// next comes after a pause, and takes all that have gathered.
constexpr std::size_t busy_packets = 4;
constexpr auto gathering_time = std::chrono::microseconds(500);
/// Of one socket in one round, so that it cannot starve another.
constexpr std::size_t max_packets_at_once = 1024;

constexpr std::size_t max_amplification = 3;

std::uint64_t random_number() { return SealedChannel::connection_of(random_bytes(8)); }

struct Socket {
    explicit Socket(asio::io_context& context) : socket(context) {}

    /// Asio lets threads share only the plain calls that send and receive.
    std::shared_mutex mutex;
    udp::socket socket;
    bool is_watched = false;
    udp::endpoint sender;
    /// A longer packet is cut short, and so fails to open.
    std::array<char, 1500> packet{};
};

}  // namespace

class UdpPort::Parts : public std::enable_shared_from_this<Parts> {
public:
    class Line final : public Connection {
    public:
        Line(std::shared_ptr<Parts> parts, play::DatagramOffer offer, Handler handler)
            : parts_(std::move(parts)),
              offer_(std::move(offer)),
              handler_(std::move(handler)),
              channel_(SealedChannel::End::server, offer_.connection_id, offer_.key) {}

        ~Line() override {
            const std::lock_guard lock(parts_->mutex_);
            parts_->lines_.erase(offer_.connection_id);
        }

        [[nodiscard]] const play::DatagramOffer& offer() const override { return offer_; }

        void prove(std::uint32_t challenge) override {
            const std::lock_guard lock(mutex_);
            challenge_ = challenge == challenge_ ? 0 : challenge_;
        }

        void send(std::string bytes) override {
            const std::lock_guard lock(mutex_);
            if (challenge_ != 0) {
                play::add_challenge(bytes, challenge_);
                const std::size_t size = bytes.size() + SealedChannel::overhead_bytes;
                if (size > credit_bytes_) {
                    return;
                }
                credit_bytes_ -= size;
            }
            if (const std::optional<std::string> packet =
                    socket_ ? channel_.seal(bytes) : std::nullopt) {
                const std::shared_lock socket_lock(socket_->mutex);
                error_code lost;
                socket_->socket.send_to(asio::buffer(*packet), peer_, 0, lost);
            }
        }

        void take(Socket& socket, std::string_view packet) {
            std::unique_lock lock(mutex_);
            const std::optional<SealedChannel::Opened> opened = channel_.open(packet);
            if (opened && opened->newest && (socket_ != &socket || peer_ != socket.sender)) {
                socket_ = &socket;
                peer_ = socket.sender;
                challenge_ = static_cast<std::uint32_t>(random_number()) | 1U;
                credit_bytes_ = 0;
            }
            credit_bytes_ +=
                opened && peer_ == socket.sender ? max_amplification * packet.size() : 0;
            lock.unlock();
            if (opened) {
                handler_(opened->bytes);
            }
        }

    private:
        const std::shared_ptr<Parts> parts_;
        const play::DatagramOffer offer_;
        const Handler handler_;
        std::mutex mutex_;
        SealedChannel channel_;
        /// Null until a packet has come.
        Socket* socket_ = nullptr;
        udp::endpoint peer_;
        /// 0 once the peer has proved that address. Until then, it may be sent so much more.
        std::uint32_t challenge_ = 0;
        std::size_t credit_bytes_ = 0;
    };

    // A name may stand for an address that this machine lacks, such as ::1.
    Status bind(const std::string& host, std::uint16_t wanted_port) {
        port = wanted_port;
        error_code error;
        for (const auto& entry :
             udp::resolver(context_).resolve(host, "0", udp::resolver::passive, error)) {
            udp::socket& socket = sockets_.emplace_back(context_).socket;
            if (socket.open(entry.endpoint().protocol(), error) ||
                socket.bind({entry.endpoint().address(), port}, error)) {
                sockets_.pop_back();
                continue;
            }
            port = socket.local_endpoint().port();
            socket.non_blocking(true);
            socket.set_option(udp::socket::receive_buffer_size(buffer_bytes));
            socket.set_option(udp::socket::send_buffer_size(buffer_bytes));
        }
        if (sockets_.empty()) {
            return {Code::unavailable, "",
                    "cannot listen on UDP port " + std::to_string(port) + " of " + host + ": " +
                        error.message()};
        }
        thread_ = std::thread([this] { serve(); });
        return {};
    }

    void stop() {
        context_.stop();
        thread_.join();
        for (Socket& socket : sockets_) {
            const std::lock_guard lock(socket.mutex);
            socket.socket = udp::socket(context_);
        }
    }

    std::shared_ptr<Connection> connect(Handler handler) {
        const std::lock_guard lock(mutex_);
        std::uint64_t id = 0;
        while (id == 0 || lines_.contains(id)) {
            id = random_number();
        }
        auto line = std::make_shared<Line>(
            shared_from_this(),
            play::DatagramOffer{port, id, random_bytes(SealedChannel::key_bytes)},
            std::move(handler));
        lines_.emplace(id, line);
        return line;
    }

    std::uint16_t port = 0;

private:
    void serve() {
        while (!context_.stopped()) {
            std::size_t most = 0;
            for (Socket& socket : sockets_) {
                most = std::max(most, receive(socket));
            }
            if (most < busy_packets) {
                std::ranges::for_each(sockets_, watch);
                context_.run_one();
            } else if (most < max_packets_at_once) {
                std::this_thread::sleep_for(gathering_time);
            }
        }
    }

    static void watch(Socket& socket) {
        if (!std::exchange(socket.is_watched, true)) {
            const std::lock_guard lock(socket.mutex);
            socket.socket.async_wait(udp::socket::wait_read,
                                     [&socket](error_code) { socket.is_watched = false; });
        }
    }

    /// Returns how many packets there were. It needs no lock: this thread alone starts waits.
    std::size_t receive(Socket& socket) {
        std::size_t count = 0;
        for (error_code error; count < max_packets_at_once; ++count) {
            const std::string_view packet(
                socket.packet.data(),
                socket.socket.receive_from(asio::buffer(socket.packet), socket.sender, 0, error));
            if (error == asio::error::would_block) {
                break;
            }
            if (const std::shared_ptr<Line> line = find(SealedChannel::connection_of(packet))) {
                line->take(socket, packet);
            }
        }
        return count;
    }

    std::shared_ptr<Line> find(std::uint64_t id) {
        const std::lock_guard lock(mutex_);
        const auto found = lines_.find(id);
        return found == lines_.end() ? nullptr : found->second.lock();
    }

    asio::io_context context_;
    asio::executor_work_guard<asio::io_context::executor_type> work_{context_.get_executor()};
    std::list<Socket> sockets_;
    std::thread thread_;
    std::mutex mutex_;
    std::unordered_map<std::uint64_t, std::weak_ptr<Line>> lines_;
};

Result<std::unique_ptr<UdpPort>> UdpPort::open(const std::string& host, std::uint16_t port) {
    auto parts = std::make_shared<Parts>();
    if (Status status = parts->bind(host, port); !status.ok()) {
        return status;
    }
    return std::unique_ptr<UdpPort>(new UdpPort(std::move(parts)));
}

UdpPort::~UdpPort() { parts_->stop(); }

std::uint16_t UdpPort::port() const { return parts_->port; }

std::shared_ptr<UdpPort::Connection> UdpPort::connect(Handler handler) {
    return parts_->connect(std::move(handler));
}

}  // namespace isostep::service
