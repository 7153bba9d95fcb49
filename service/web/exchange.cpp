#include "web/exchange.hpp"

#include <boost/asio/read_until.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

namespace isostep::service {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using boost::system::error_code;

constexpr auto request_timeout = std::chrono::seconds(10);
/// The largest page is a megabyte.
constexpr auto response_timeout = std::chrono::seconds(120);
/// A browser sends the cookies of every other port of the host.
constexpr std::uint32_t max_header_bytes = 32 << 10U;

bool accepts_gzip(const BeastRequest& request) {
    for (const auto& [name, parameters] : http::ext_list(request[http::field::accept_encoding])) {
        if (beast::iequals(name, "gzip")) {
            return parameters.begin() == parameters.end() ||
                   parameters.begin()->second.find_first_not_of("0.") != beast::string_view::npos;
        }
    }
    return false;
}

HttpRequest summary_of(const BeastRequest& request, bool has_tls) {
    const std::string target(request.target());
    const auto site = request["Sec-Fetch-Site"];
    return {.path = target.substr(0, target.find('?')),
            .host = std::string(request[http::field::host]),
            .origin = std::string(request[http::field::origin]),
            .is_for_other_site = (site == "cross-site" || site == "same-site") &&
                                 request["Sec-Fetch-Dest"] != "document",
            .accepts_gzip = accepts_gzip(request),
            .has_tls = has_tls,
            .wants_socket = beast::websocket::is_upgrade(request),
            .token = token_in(request)};
}

class Exchange final : public Visit, public std::enable_shared_from_this<Exchange> {
public:
    Exchange(WebStream stream, const WebPort::Handler& handler, CallTaker take_call)
        : stream_(std::move(stream)),
          timer_(stream_.get_executor()),
          handler_(handler),
          take_call_(std::move(take_call)) {}

    void start(WebTls& tls) {
        cut_off_after(request_timeout);
        parser_.header_limit(max_header_bytes);
        error_code ignored;
        ignored = stream_.socket().set_option(asio::ip::tcp::no_delay(true), ignored);
        tls.async_greet(stream_,
                        [self = shared_from_this()](error_code error, std::size_t /*size*/) {
                            error ? self->cut_off() : self->read();
                        });
    }

    void cut_off() override {
        if (!is_handed_on_) {
            stream_.close();
        }
    }

private:
    void cut_off_after(std::chrono::seconds time) {
        timer_.expires_after(time);
        timer_.async_wait([weak = weak_from_this()](error_code cancelled) {
            if (const auto self = weak.lock(); self && !cancelled) {
                self->cut_off();
            }
        });
    }

    // Beast's own limit is on each piece that arrives, and not on their sum.
    void read() {
        asio::async_read_until(
            stream_, asio::dynamic_buffer(head_, max_header_bytes), "\r\n\r\n",
            [self = shared_from_this()](error_code error, std::size_t size) {
                if (!error) {
                    self->parser_.put(asio::buffer(self->head_, size), error);
                }
                error || !self->parser_.is_done()
                    ? self->respond({400, "The request is not HTTP, is too large or has a body.\n"})
                    : self->answer(self->parser_.get());
            });
    }

    void answer(const BeastRequest& request) {
        if (request.method() != http::verb::get && request.method() != http::verb::head) {
            respond({.status = 405,
                     .body = "Only GET and HEAD are served.\n",
                     .headers = {{"Allow", "GET, HEAD"}}});
            return;
        }
        HttpAnswer answer = handler_(summary_of(request, stream_.has_tls()));
        if (auto* const terms = std::get_if<CallTerms>(&answer)) {
            is_handed_on_ = true;
            take_call_(std::move(stream_), request, std::move(*terms));
        } else {
            respond(std::get<HttpResponse>(std::move(answer)));
        }
    }

    void respond(HttpResponse response) {
        cut_off_after(response_timeout);
        response_.result(response.status);
        response_.set(http::field::content_type, response.content_type);
        response_.set("X-Content-Type-Options", "nosniff");
        response_.set("Cross-Origin-Resource-Policy", "same-origin");
        for (const auto& [name, value] : response.headers) {
            response_.set(name, value);
        }
        response_.keep_alive(false);
        response_.content_length(response.body.size());
        if (parser_.get().method() != http::verb::head) {
            response_.body() = std::move(response.body);
        }
        http::async_write(
            stream_, response_,
            [self = shared_from_this()](error_code /*error*/, std::size_t /*size*/) {});
    }

    WebStream stream_;
    asio::steady_timer timer_;
    const WebPort::Handler& handler_;
    CallTaker take_call_;
    std::string head_;
    http::request_parser<http::empty_body> parser_;
    http::response<http::string_body> response_;
    bool is_handed_on_ = false;
};

}  // namespace

std::shared_ptr<Visit> start_exchange(WebStream stream, WebTls& tls,
                                      const WebPort::Handler& handler, CallTaker take_call) {
    auto exchange = std::make_shared<Exchange>(std::move(stream), handler, std::move(take_call));
    exchange->start(tls);
    return exchange;
}

}  // namespace isostep::service
