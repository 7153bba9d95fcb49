#include "web/socket_call.hpp"

#include <algorithm>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/rfc7230.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <optional>

#include "isostep/access/gate.hpp"

namespace isostep::service {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using boost::system::error_code;

/// For opening, and for closing.
constexpr auto handshake_timeout = std::chrono::seconds(10);
/// A peer is pinged after half of this, and cut off if it has not answered by the end.
constexpr auto silence_timeout = std::chrono::seconds(30);
/// The most that is read at once. It holds any request of a play stream.
constexpr std::size_t piece_bytes = play::max_request_bytes;

std::vector<std::string> subprotocols_of(const BeastRequest& request) {
    std::vector<std::string> names;
    for (const auto name : http::token_list(request[http::field::sec_websocket_protocol])) {
        names.emplace_back(name);
    }
    return names;
}

/// One message is under way in each direction, so each side's flow control reaches the other.
class SocketCall final : public Visit,
                         public Relay::Listener,
                         public std::enable_shared_from_this<SocketCall> {
public:
    SocketCall(WebStream stream, CallTerms terms, Switchboard switchboard,
               std::shared_ptr<void> ticket)
        : ticket_(std::move(ticket)),
          socket_(std::move(stream)),
          timer_(socket_.get_executor()),
          terms_(std::move(terms)),
          switchboard_(std::move(switchboard)) {}

    SocketCall(const SocketCall&) = delete;
    SocketCall& operator=(const SocketCall&) = delete;
    ~SocketCall() override { charge(0); }

    void start(const BeastRequest& handshake) {
        const bool names_protocol =
            std::ranges::count(subprotocols_of(handshake), web_subprotocol) > 0;
        socket_.set_option(
            websocket::stream_base::decorator([names_protocol](websocket::response_type& response) {
                response.set(http::field::server, "isostep");
                if (names_protocol) {
                    response.set(http::field::sec_websocket_protocol, web_subprotocol);
                }
            }));
        socket_.set_option(
            websocket::stream_base::timeout{handshake_timeout, silence_timeout, true});
        socket_.read_message_max(terms_.max_request_bytes);
        socket_.auto_fragment(false);
        socket_.async_accept(handshake, [self = shared_from_this()](error_code error) {
            error || self->is_over_ ? self->cut_off() : self->begin();
        });
    }

    void cut_off() override {
        is_over_ = true;
        timer_.cancel();
        socket_.next_layer().close();
        if (relay_) {
            relay_->cancel();
        }
    }

    void on_response(std::string bytes) override {
        send(std::move(bytes), true, [this] { relay_ ? relay_->read() : void(); });
    }

    void on_written() override { receive(); }

    void on_end(int code, const std::string& message) override {
        relay_.reset();
        end(code, message);
    }

private:
    struct Ending {
        int code;
        std::string message;
    };

    void begin() {
        if (!terms_.refusal.ok()) {
            refuse(terms_.refusal);
            return;
        }
        relay_ = Relay::start(std::exchange(switchboard_.channel, nullptr), terms_,
                              switchboard_.post, shared_from_this());
        timer_.expires_after(switchboard_.first_request_timeout);
        timer_.async_wait([self = shared_from_this()](error_code cancelled) {
            if (!cancelled) {
                self->refuse(
                    {Code::resource_exhausted, "", "no request arrived within max_join_wait_ms"});
            }
        });
        receive();
    }

    void receive() {
        if (!ending_ && !is_over_) {
            socket_.async_read_some(
                incoming_, piece_bytes,
                [self = shared_from_this()](error_code error, std::size_t /*size*/) {
                    error ? self->cut_off() : self->take_piece();
                });
        }
    }

    // A request of one piece is always taken, so that uploads cannot shut players out.
    void take_piece() {
        if (socket_.is_message_done()) {
            take_message();
            return;
        }
        charge(incoming_.size());
        if (*switchboard_.spare_bytes < 0 && incoming_.size() > piece_bytes) {
            refuse(
                {Code::resource_exhausted, "", "the requests under way exceed max_network_bytes"});
        }
        receive();
    }

    void charge(std::size_t bytes) {
        const auto now = static_cast<std::int64_t>(bytes);
        if (now != charged_bytes_) {
            *switchboard_.spare_bytes -= now - charged_bytes_;
            charged_bytes_ = now;
        }
    }

    void take_message() {
        timer_.cancel();
        const std::string_view bytes(static_cast<const char*>(incoming_.cdata().data()),
                                     incoming_.size());
        const bool is_last = socket_.got_text() || !terms_.takes_many_requests;
        if (ending_) {
            return;
        }
        if (socket_.got_text() && (!bytes.empty() || !terms_.takes_many_requests)) {
            refuse({Code::invalid_argument, "", "a request must be a binary message"});
        } else if (std::exchange(has_last_request_, is_last)) {
            refuse({Code::invalid_argument, "", "a message came after the call's last request"});
        } else if (socket_.got_text()) {
            relay_->close_writing();
        } else {
            relay_->write(bytes, is_last);
        }
        incoming_.clear();
        charge(0);
        if (incoming_.capacity() > 2 * piece_bytes) {
            incoming_.shrink_to_fit();
        }
        // No write will complete, and a close must still be heard.
        if (socket_.got_text()) {
            receive();
        }
    }

    void refuse(const Status& status) {
        end(static_cast<int>(status.code), status.to_string());
        if (relay_) {
            relay_->cancel();
        }
    }

    void end(int code, const std::string& message) {
        timer_.cancel();
        if (!ending_) {
            ending_ = {code, message};
            if (!is_sending_) {
                say_ending(*ending_);
            }
        }
    }

    // A close frame has room for only 123 bytes of a reason.
    void say_ending(const Ending& ending) {
        const auto close = [this, code = ending.code] {
            const auto number = static_cast<std::uint16_t>(
                code == 0 ? int{websocket::close_code::normal} : first_web_status_code + code);
            socket_.async_close(
                number, [self = shared_from_this()](error_code /*error*/) { self->cut_off(); });
        };
        has_said_ending_ = true;
        if (!is_over_) {
            ending.code == 0 ? close() : send(ending.message, false, close);
        }
    }

    void send(std::string bytes, bool is_binary, std::function<void()> then) {
        if (is_over_ || (is_binary && ending_)) {
            return;
        }
        is_sending_ = true;
        outgoing_ = std::move(bytes);
        socket_.binary(is_binary);
        socket_.async_write(asio::buffer(outgoing_),
                            [self = shared_from_this(), then = std::move(then)](
                                error_code error, std::size_t /*size*/) {
                                error ? self->cut_off() : self->after_sending(then);
                            });
    }

    void after_sending(const std::function<void()>& then) {
        is_sending_ = false;
        std::string().swap(outgoing_);
        ending_ && !has_said_ending_ ? say_ending(*ending_) : then();
    }

    /// First, so that it goes last.
    std::shared_ptr<void> ticket_;
    websocket::stream<WebStream, false> socket_;
    asio::steady_timer timer_;
    const CallTerms terms_;
    Switchboard switchboard_;
    /// Null before the call and after it.
    std::shared_ptr<Relay> relay_;
    beast::flat_buffer incoming_;
    std::int64_t charged_bytes_ = 0;
    std::string outgoing_;
    std::optional<Ending> ending_;
    bool has_last_request_ = false;
    bool is_sending_ = false;
    bool has_said_ending_ = false;
    bool is_over_ = false;
};

}  // namespace

std::string token_in(const BeastRequest& request) {
    if (const auto header = request[http::field::authorization]; !header.empty()) {
        return bearer_token({header.data(), header.size()});
    }
    for (const std::string& name : subprotocols_of(request)) {
        if (name.starts_with(web_token_prefix)) {
            return name.substr(web_token_prefix.size());
        }
    }
    return "";
}

std::shared_ptr<Visit> start_socket_call(WebStream stream, const BeastRequest& handshake,
                                         CallTerms terms, Switchboard switchboard,
                                         std::shared_ptr<void> ticket) {
    auto call = std::make_shared<SocketCall>(std::move(stream), std::move(terms),
                                             std::move(switchboard), std::move(ticket));
    call->start(handshake);
    return call;
}

}  // namespace isostep::service
