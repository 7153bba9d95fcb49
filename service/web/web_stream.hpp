// A connection with or without TLS, as one type. Beast then compiles its operations only once.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/websocket/teardown.hpp>
#include <functional>
#include <memory>
#include <utility>

#include "isostep/server.hpp"

namespace isostep::service {

/// Follows the files as they change.
class WebTls {
public:
    explicit WebTls(TlsFiles files);
    ~WebTls();

private:
    friend class WebStream;
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// All its calls and handlers are on one thread.
class WebStream {
public:
    using Socket = boost::asio::ip::tcp::socket;
    using executor_type = Socket::executor_type;  // NOLINT(readability-identifier-naming): Asio's.
    using Done = std::function<void(boost::system::error_code, std::size_t)>;

    explicit WebStream(Socket socket);
    WebStream(WebStream&& other) noexcept;
    WebStream& operator=(WebStream&& other) = delete;
    ~WebStream();

    /// Comes first. It shakes hands if the peer's first byte begins TLS.
    void async_greet(WebTls& tls, const Done& done);
    [[nodiscard]] bool has_tls() const;
    Socket& socket();
    void close();

    // What Beast asks of a stream.
    executor_type get_executor() { return socket().get_executor(); }

    template <class Buffers, class Handler>
    void async_read_some(const Buffers& buffers, Handler&& handler) {
        boost::asio::mutable_buffer first;
        for (auto each = boost::asio::buffer_sequence_begin(buffers);
             first.size() == 0 && each != boost::asio::buffer_sequence_end(buffers); ++each) {
            first = *each;
        }
        read(first, copyable(std::forward<Handler>(handler)));
    }

    /// The buffers are joined, or a header and its message would take a packet each.
    template <class Buffers, class Handler>
    void async_write_some(const Buffers& buffers, Handler&& handler) {
        boost::asio::buffer_copy(room_to_write(boost::asio::buffer_size(buffers)), buffers);
        write(copyable(std::forward<Handler>(handler)));
    }

    friend void beast_close_socket(WebStream& stream) { stream.close(); }

    /// A WebSocket's own last frame has shown that nothing was cut off, so TLS need not.
    template <class Handler>
    friend void async_teardown(boost::beast::role_type role, WebStream& stream, Handler&& handler) {
        boost::beast::websocket::async_teardown(role, stream.socket(),
                                                std::forward<Handler>(handler));
    }

private:
    template <class Handler>
    static Done copyable(Handler&& handler) {
        return [held = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
                   boost::system::error_code error, std::size_t size) { (*held)(error, size); };
    }

    void read(boost::asio::mutable_buffer buffer, Done done);
    boost::asio::mutable_buffer room_to_write(std::size_t wanted_bytes);
    void write(Done done);

    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace isostep::service
