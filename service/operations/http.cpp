#include "operations/http.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <list>
#include <thread>
#include <utility>

namespace isostep::service {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using boost::system::error_code;

/// With more, the oldest is closed, so that idle ones cannot shut a probe out.
constexpr std::size_t max_exchanges = 256;
constexpr auto exchange_timeout = std::chrono::seconds(10);
constexpr auto call_timeout = std::chrono::seconds(2);
constexpr std::uint64_t max_request_body_bytes = 4096;
constexpr unsigned http_1_1 = 11;

/// One connection, with one request and its response.
class Exchange : public std::enable_shared_from_this<Exchange> {
public:
    explicit Exchange(tcp::socket socket) : stream_(std::move(socket)) {}

    void start(const HttpServer::Handler& handler) {
        stream_.expires_after(exchange_timeout);
        parser_.body_limit(max_request_body_bytes);
        http::async_read(
            stream_, buffer_, parser_,
            [self = shared_from_this(), &handler](error_code error, std::size_t /*size*/) {
                self->respond(error
                                  ? HttpResponse{400, "The request is not HTTP, or is too large.\n"}
                                  : self->answer(handler));
            });
    }

    void close() { stream_.close(); }

private:
    HttpResponse answer(const HttpServer::Handler& handler) {
        if (parser_.get().method() != http::verb::get &&
            parser_.get().method() != http::verb::head) {
            response_.set(http::field::allow, "GET, HEAD");
            return {405, "Only GET and HEAD are served.\n"};
        }
        const std::string target(parser_.get().target());
        return handler(target.substr(0, target.find('?')));
    }

    void respond(HttpResponse response) {
        response_.result(response.status);
        response_.set(http::field::content_type, response.content_type);
        response_.keep_alive(false);
        response_.content_length(response.body.size());
        if (parser_.get().method() != http::verb::head) {
            response_.body() = std::move(response.body);
        }
        http::async_write(
            stream_, response_,
            [self = shared_from_this()](error_code /*error*/, std::size_t /*size*/) {});
    }

    beast::tcp_stream stream_;
    beast::flat_buffer buffer_;
    http::request_parser<http::string_body> parser_;
    http::response<http::string_body> response_;
};

}  // namespace

class HttpServer::Parts {
public:
    Parts(const ListenAddress& address, Handler handler) : handler_(std::move(handler)) {
        const std::string service = std::to_string(address.port);
        for (const auto& entry : tcp::resolver(context_).resolve(address.bare_host(), service,
                                                                 tcp::resolver::passive)) {
            try {
                acceptors_.emplace_back(context_,
                                        tcp::endpoint(entry.endpoint().address(),
                                                      acceptors_.empty() ? address.port : port()));
                accept(acceptors_.back());
            } catch (const boost::system::system_error& failure) {
                // A name may stand for an IPv6 address on a machine that has none.
                if (failure.code() == asio::error::address_in_use) {
                    throw;
                }
                last_failure_ = failure.code();
            }
        }
        if (acceptors_.empty()) {
            throw boost::system::system_error(last_failure_);
        }
        thread_ = std::thread([this] { context_.run(); });
    }

    ~Parts() {
        context_.stop();
        thread_.join();
    }

    [[nodiscard]] std::uint16_t port() const { return acceptors_.front().local_endpoint().port(); }

private:
    void accept(tcp::acceptor& acceptor) {
        acceptor.async_accept([this, &acceptor](error_code error, tcp::socket socket) {
            if (!error) {
                begin_exchange(std::move(socket));
                accept(acceptor);
                return;
            }
            // With no descriptor to spare, trying again at once would spin.
            const auto pause =
                std::make_shared<asio::steady_timer>(context_, std::chrono::milliseconds(100));
            pause->async_wait([this, &acceptor, pause](error_code /*error*/) { accept(acceptor); });
        });
    }

    void begin_exchange(tcp::socket socket) {
        exchanges_.remove_if([](const auto& each) { return each.expired(); });
        if (exchanges_.size() >= max_exchanges) {
            exchanges_.front().lock()->close();
            exchanges_.pop_front();
        }
        const auto exchange = std::make_shared<Exchange>(std::move(socket));
        exchanges_.push_back(exchange);
        exchange->start(handler_);
    }

    const Handler handler_;
    asio::io_context context_;
    std::list<tcp::acceptor> acceptors_;
    std::list<std::weak_ptr<Exchange>> exchanges_;
    error_code last_failure_;
    std::thread thread_;
};

Result<std::unique_ptr<HttpServer>> HttpServer::open(const ListenAddress& address,
                                                     Handler handler) {
    try {
        return std::unique_ptr<HttpServer>(
            new HttpServer(std::make_unique<Parts>(address, std::move(handler))));
    } catch (const boost::system::system_error& failure) {
        return Status{Code::unavailable, "",
                      "cannot listen on " + address.to_string() + ": " + failure.code().message()};
    }
}

HttpServer::HttpServer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
HttpServer::~HttpServer() = default;

std::uint16_t HttpServer::port() const { return parts_->port(); }

// Only Beast's asynchronous operations have a timeout.
Result<std::string> http_call(const ListenAddress& address, const std::string& method,
                              const std::string& path, const std::string& json) {
    http::request<http::string_body> request(http::string_to_verb(method), path, http_1_1, json);
    request.set(http::field::host, address.to_string());
    request.set(http::field::content_type, "application/json");
    request.prepare_payload();

    asio::io_context context;
    error_code error;
    const auto entries =
        tcp::resolver(context).resolve(address.bare_host(), std::to_string(address.port), error);
    beast::tcp_stream stream(context);
    beast::flat_buffer buffer;
    http::response<http::string_body> response;
    const auto note = [&error](error_code outcome, const auto& /*result*/) { error = outcome; };
    const auto unless_failed = [&](const auto& start) {
        if (!error) {
            start();
            context.restart();
            context.run();
        }
    };
    stream.expires_after(call_timeout);
    unless_failed([&] { stream.async_connect(entries, note); });
    unless_failed([&] { http::async_write(stream, request, note); });
    unless_failed([&] { http::async_read(stream, buffer, response, note); });

    const std::string call = method + " http://" + address.to_string() + path;
    if (error) {
        return Status{Code::unavailable, "", call + " failed: " + error.message()};
    }
    if (response.result() != http::status::ok) {
        const std::string& body = response.body();
        return Status{Code::unavailable, "",
                      call + " gave " + std::to_string(response.result_int()) + ": " +
                          body.substr(0, body.find('\n'))};
    }
    return std::move(response.body());
}

}  // namespace isostep::service
