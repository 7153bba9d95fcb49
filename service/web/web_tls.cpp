#include "web/web_tls.hpp"

#include <boost/asio/ssl/context.hpp>

namespace isostep::service {
namespace {

namespace asio = boost::asio;
namespace ssl = asio::ssl;
using boost::system::error_code;

constexpr char tls_handshake_byte = 0x16;
constexpr auto reload_interval = std::chrono::seconds(1);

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

ssl::context* WebTls::current() {
    const auto now = std::chrono::steady_clock::now();
    if (!files_.certificate.empty() && (!context_ || now >= loaded_at_ + reload_interval)) {
        loaded_at_ = now;
        try {
            context_ = std::make_shared<ssl::context>(context_of(files_));
        } catch (const boost::system::system_error&) {
            // Between two files of a rotation. The earlier pair serves meanwhile.
            ERR_clear_error();
        }
    }
    return context_.get();
}

void WebTls::async_greet(WebStream& stream, const WebStream::Done& done) {
    const auto first_byte = std::make_shared<char>();
    const auto on_peeked = [this, &stream, first_byte, done](error_code error,
                                                             std::size_t /*size*/) {
        if (error || *first_byte != tls_handshake_byte) {
            done(error, 0);
        } else if (ssl::context* const context = current()) {
            stream.async_accept_tls(*context, done);
        } else {
            done(asio::error::operation_not_supported, 0);
        }
    };
    stream.socket().async_receive(asio::buffer(first_byte.get(), 1),
                                  WebStream::Socket::message_peek, on_peeked);
}

}  // namespace isostep::service
