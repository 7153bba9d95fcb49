// A play stream over a WebSocket. docs/web.md specifies what it says.
#include <boost/asio/connect.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "address.hpp"
#include "isostep/session.hpp"
#include "isostep/web_stream.hpp"
#include "play_stream.hpp"

namespace isostep {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;

std::string without_brackets(const std::string& host) {
    return host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
}

/// Throws for PEM that cannot be read.
asio::ssl::context tls_context(const Credentials& credentials) {
    asio::ssl::context context(asio::ssl::context::tls_client);
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    credentials.authorities.empty()
        ? context.set_default_verify_paths()
        : context.add_certificate_authority(asio::buffer(credentials.authorities));
    if (!credentials.certificate.empty()) {
        context.use_certificate_chain(asio::buffer(credentials.certificate));
        context.use_private_key(asio::buffer(credentials.key), asio::ssl::context::pem);
    }
    return context;
}

/// Each operation that is out owns it too.
struct Call : std::enable_shared_from_this<Call> {
    explicit Call(const StreamOptions& options)
        : slot(&options.slot),
          address(parse_web_address(options.address).value_or(WebAddress{})),
          credentials(options.credentials),
          resolver(slot->poller->sockets()),
          socket(tcp::socket(slot->poller->sockets())) {
        socket.read_message_max(options.max_message_bytes);
        socket.auto_fragment(false);
    }

    /// A handler that goes on with `next`, unless the operation failed or nobody is listening.
    template <class Next>
    auto then(Next next) {
        return [self = shared_from_this(), next](error_code error, const auto&... results) -> void {
            if (self->slot != nullptr && !self->outcome) {
                error ? self->fail(error) : next(results...);
                self->slot->note_news();
            }
        };
    }

    void start() {
        resolver.async_resolve(without_brackets(address.host), address.port,
                               then([this](const tcp::resolver::results_type& entries) {
                                   asio::async_connect(
                                       socket.next_layer().socket(), entries,
                                       then([this](const tcp::endpoint& peer) { secure(peer); }));
                               }));
    }

    void secure(const tcp::endpoint& peer) {
        peer_host = peer.address().to_string();
        error_code ignored;
        ignored = socket.next_layer().socket().set_option(tcp::no_delay(true), ignored);
        if (!address.tls) {
            upgrade();
            return;
        }
        try {
            asio::ssl::context context = tls_context(credentials);
            const std::string& name = credentials.server_name;
            socket.next_layer().async_connect_tls(
                context, name.empty() ? without_brackets(address.host) : name,
                then([this](std::size_t /*none*/) { upgrade(); }));
        } catch (const boost::system::system_error& failure) {
            outcome = Status{Code::invalid_argument, "credentials", failure.what()};
        }
    }

    void upgrade() {
        socket.set_option(websocket::stream_base::decorator(
            [token = credentials.token](websocket::request_type& request) {
                if (!token.empty()) {
                    request.set(beast::http::field::authorization, "Bearer " + token);
                }
            }));
        socket.async_handshake(response, name(), address.path + play::method_name, then([this] {
                                   can_write = true;
                                   read();
                               }));
    }

    void read() {
        socket.async_read(buffer, then([this](std::size_t /*size*/) {
                              std::string bytes = beast::buffers_to_string(buffer.data());
                              buffer.clear();
                              if (socket.got_text()) {
                                  reason = std::move(bytes);
                                  read();
                              } else {
                                  message = std::move(bytes);
                              }
                          }));
    }

    // The read that is out, or the next one, tells why a write failed.
    void write(std::string bytes, bool is_last) {
        can_write = false;
        outgoing = std::move(bytes);
        socket.binary(!is_last);
        socket.async_write(asio::buffer(outgoing), [self = shared_from_this(), is_last](
                                                       error_code error, std::size_t /*size*/) {
            if (self->slot != nullptr) {
                self->can_write = !error && !is_last;
                self->slot->note_news();
            }
        });
    }

    void fail(error_code error) {
        const int code = socket.reason().code;
        if (code == websocket::close_code::normal) {
            outcome = Status{};
        } else if (code > first_web_status_code) {
            outcome =
                failure_from_wire(static_cast<std::uint32_t>(code - first_web_status_code), reason);
        } else if (error == websocket::error::message_too_big) {
            outcome = Status{Code::resource_exhausted, "", "a message exceeds max_message_bytes"};
        } else if (response.result() == beast::http::status::forbidden) {
            const std::string& body = response.body();
            outcome = Status{Code::permission_denied, "", body.substr(0, body.find(".\n"))};
        } else if (error == beast::http::error::bad_version) {
            outcome =
                Status{Code::unavailable, "", name() + " is no web port. A server's is its --http"};
        } else {
            outcome = Status{Code::unavailable, "",
                             "the server at " + name() + " is unavailable: " + error.message()};
        }
    }

    [[nodiscard]] std::string name() const { return address.host + ":" + address.port; }

    /// Null once the stream is gone.
    const PollerSlot* slot;
    WebAddress address;
    Credentials credentials;
    tcp::resolver resolver;
    websocket::stream<WebStream, false> socket;
    websocket::response_type response;
    beast::flat_buffer buffer;
    std::string outgoing;
    /// Of a failure, which the server says before it closes.
    std::string reason;

    std::string peer_host;
    std::optional<std::string> message;
    bool can_write = false;
    std::optional<Status> outcome;
};

class SocketStream final : public PlayStream {
public:
    explicit SocketStream(const StreamOptions& options) : call_(std::make_shared<Call>(options)) {
        call_->start();
    }

    SocketStream(const SocketStream&) = delete;
    SocketStream& operator=(const SocketStream&) = delete;

    ~SocketStream() override {
        call_->slot = nullptr;
        call_->socket.next_layer().close();
    }

    [[nodiscard]] bool has_message() const override { return call_->message.has_value(); }

    std::string take_message() override {
        std::string bytes = std::exchange(call_->message, std::nullopt).value_or("");
        call_->read();
        return bytes;
    }

    [[nodiscard]] bool can_write() const override { return call_->can_write && !call_->outcome; }
    void write(const std::string& bytes) override { call_->write(bytes, false); }
    void close_writing() override { call_->write("", true); }
    [[nodiscard]] std::string peer_host() const override { return call_->peer_host; }
    [[nodiscard]] std::optional<Status> outcome() const override { return call_->outcome; }

private:
    std::shared_ptr<Call> call_;
};

}  // namespace

std::unique_ptr<PlayStream> open_socket_stream(const StreamOptions& options) {
    return std::make_unique<SocketStream>(options);
}

}  // namespace isostep
