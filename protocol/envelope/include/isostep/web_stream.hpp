// A connection with or without TLS, as one type, so that Beast compiles its operations only once.
// Link isostep::web_stream.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/websocket/teardown.hpp>
#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace boost::asio::ssl {
class context;  // NOLINT(readability-identifier-naming): Asio's name.
}

namespace isostep {

/// The subprotocol of a call, and what comes before a token in another.
inline constexpr const char* web_subprotocol = "isostep.v1";
inline constexpr std::string_view web_token_prefix = "bearer.";
/// A failure's close code is this plus its gRPC code.
inline constexpr int first_web_status_code = 4000;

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

    /// One of these may come before any reading or writing. `context` need not outlive the call.
    void async_accept_tls(boost::asio::ssl::context& context, const Done& done);
    /// The server's certificate must have `name`, which may be an IP address.
    void async_connect_tls(boost::asio::ssl::context& context, const std::string& name,
                           const Done& done);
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

}  // namespace isostep
