#include "operations/http_call.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <utility>

namespace isostep::service {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr auto call_timeout = std::chrono::seconds(2);
constexpr unsigned http_1_1 = 11;

}  // namespace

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
