#include "isostep/web_stream.hpp"

#include <algorithm>
#include <boost/asio/ssl/stream.hpp>
#include <optional>

namespace isostep {
namespace {

namespace asio = boost::asio;
namespace ssl = asio::ssl;
using boost::system::error_code;

constexpr std::size_t max_write_bytes = std::size_t{64} << 10U;

}  // namespace

struct WebStream::Parts {
    explicit Parts(Socket connected) : socket(std::move(connected)) {}

    Socket socket;
    std::optional<ssl::stream<Socket&>> tls;
    std::string outgoing;
};

WebStream::WebStream(Socket socket) : parts_(std::make_unique<Parts>(std::move(socket))) {}
WebStream::WebStream(WebStream&& other) noexcept = default;
WebStream::~WebStream() = default;

void WebStream::async_accept_tls(ssl::context& context, const Done& done) {
    parts_->tls.emplace(parts_->socket, context)
        .async_handshake(ssl::stream_base::server, [done](error_code error) { done(error, 0); });
}

void WebStream::async_connect_tls(ssl::context& context, const std::string& name,
                                  const Done& done) {
    ssl::stream<Socket&>& tls = parts_->tls.emplace(parts_->socket, context);
    SSL* const own = tls.native_handle();
    SSL_set_verify(own, SSL_VERIFY_PEER, nullptr);
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(own), name.c_str()) != 1) {
        SSL_set1_host(own, name.c_str());
        SSL_set_tlsext_host_name(own, name.c_str());
    }
    tls.async_handshake(ssl::stream_base::client, [done](error_code error) { done(error, 0); });
}

bool WebStream::has_tls() const { return parts_->tls.has_value(); }

WebStream::Socket& WebStream::socket() { return parts_->socket; }

void WebStream::close() {
    error_code ignored;
    ignored = parts_->socket.close(ignored);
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

}  // namespace isostep
