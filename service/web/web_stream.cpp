#include "web/web_stream.hpp"

#include <algorithm>
#include <boost/asio/ssl/stream.hpp>
#include <chrono>
#include <optional>

namespace isostep::service {
namespace {

namespace asio = boost::asio;
namespace ssl = asio::ssl;
using boost::system::error_code;

constexpr char tls_handshake_byte = 0x16;
constexpr auto reload_interval = std::chrono::seconds(1);
constexpr std::size_t max_write_bytes = std::size_t{64} << 10U;

ssl::context context_of(const TlsFiles& files) {
    ssl::context context(ssl::context::tls_server);
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    // A ticket would not outlive this context.
    SSL_CTX_set_num_tickets(context.native_handle(), 0);
    SSL_CTX_set_session_cache_mode(context.native_handle(), SSL_SESS_CACHE_OFF);
    context.set_options(SSL_OP_NO_TICKET);
    context.use_certificate_chain_file(files.certificate.string());
    context.use_private_key_file(files.key.string(), ssl::context::pem);
    if (!files.client_authorities.empty()) {
        context.load_verify_file(files.client_authorities.string());
        SSL_CTX_set_verify(context.native_handle(),
                           SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
    }
    return context;
}

}  // namespace

struct WebTls::Parts {
    /// Null without TLS.
    ssl::context* current() {
        const auto now = std::chrono::steady_clock::now();
        if (!files.certificate.empty() && (!context || now >= loaded_at + reload_interval)) {
            loaded_at = now;
            try {
                context = context_of(files);
            } catch (const boost::system::system_error&) {
                // Between two files of a rotation. The earlier pair serves meanwhile.
                ERR_clear_error();
            }
        }
        return context ? &*context : nullptr;
    }

    TlsFiles files;
    std::optional<ssl::context> context{};
    std::chrono::steady_clock::time_point loaded_at{};
};

WebTls::WebTls(TlsFiles files) : parts_(std::make_unique<Parts>(Parts{std::move(files)})) {}
WebTls::~WebTls() = default;

struct WebStream::Parts {
    explicit Parts(Socket connected) : socket(std::move(connected)) {}

    Socket socket;
    std::optional<ssl::stream<Socket&>> tls;
    char first_byte = 0;
    std::string outgoing;
};

WebStream::WebStream(Socket socket) : parts_(std::make_unique<Parts>(std::move(socket))) {
    error_code ignored;
    parts_->socket.set_option(asio::ip::tcp::no_delay(true), ignored);
}

WebStream::WebStream(WebStream&& other) noexcept = default;
WebStream::~WebStream() = default;

void WebStream::async_greet(WebTls& tls, const Done& done) {
    Parts& parts = *parts_;
    const auto on_first_byte = [&parts, &tls, done](error_code error, std::size_t /*size*/) {
        if (error || parts.first_byte != tls_handshake_byte) {
            done(error, 0);
        } else if (ssl::context* const context = tls.parts_->current()) {
            parts.tls.emplace(parts.socket, *context)
                .async_handshake(ssl::stream_base::server,
                                 [done](error_code outcome) { done(outcome, 0); });
        } else {
            done(asio::error::operation_not_supported, 0);
        }
    };
    parts.socket.async_receive(asio::buffer(&parts.first_byte, 1), Socket::message_peek,
                               on_first_byte);
}

bool WebStream::has_tls() const { return parts_->tls.has_value(); }

WebStream::Socket& WebStream::socket() { return parts_->socket; }

void WebStream::close() {
    error_code ignored;
    parts_->socket.close(ignored);
}

void WebStream::read(asio::mutable_buffer buffer, Done done) {
    std::optional<ssl::stream<Socket&>>& tls = parts_->tls;
    tls ? tls->async_read_some(buffer, std::move(done))
        : parts_->socket.async_read_some(buffer, std::move(done));
}

asio::mutable_buffer WebStream::room_to_write(std::size_t wanted_bytes) {
    parts_->outgoing.resize(std::min(wanted_bytes, max_write_bytes));
    return asio::buffer(parts_->outgoing);
}

void WebStream::write(Done done) {
    const asio::const_buffer buffer = asio::buffer(parts_->outgoing);
    std::optional<ssl::stream<Socket&>>& tls = parts_->tls;
    tls ? tls->async_write_some(buffer, std::move(done))
        : parts_->socket.async_write_some(buffer, std::move(done));
}

}  // namespace isostep::service
