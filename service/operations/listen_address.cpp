#include "operations/listen_address.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <charconv>

namespace isostep::service {
namespace {

using boost::asio::ip::tcp;
using boost::system::error_code;

bool is_bracketed(const std::string& host) {
    return host.size() > 2 && host.front() == '[' && host.back() == ']';
}

error_code try_bind(boost::asio::io_context& context, const tcp::endpoint& endpoint) {
    try {
        const tcp::acceptor acceptor(context, endpoint);
        return {};
    } catch (const boost::system::system_error& failure) {
        return failure.code();
    }
}

}  // namespace

std::string ListenAddress::bare_host() const {
    return is_bracketed(host) ? host.substr(1, host.size() - 2) : host;
}

Result<ListenAddress> parse_listen_address(const std::string& text) {
    const Status malformed{Code::invalid_argument, "",
                           "must be HOST:PORT with a port up to 65535, such as 127.0.0.1:50051 or "
                           "[::1]:50051"};
    const std::size_t colon = text.rfind(':');
    if (colon == std::string::npos || colon == 0 ||
        !std::ranges::all_of(text, absl::ascii_isgraph)) {
        return malformed;
    }
    ListenAddress address{text.substr(0, colon)};
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, address.port);
    if (error != std::errc{} || stop != end ||
        (address.host.find(':') != std::string::npos && !is_bracketed(address.host))) {
        return malformed;
    }
    return address;
}

bool is_loopback(const ListenAddress& address) {
    boost::asio::io_context context;
    error_code error;
    const auto entries =
        tcp::resolver(context).resolve(address.bare_host(), "", tcp::resolver::passive, error);
    return !error && std::all_of(entries.begin(), entries.end(), [](const auto& entry) {
        return entry.endpoint().address().is_loopback();
    });
}

Status check_can_listen(const ListenAddress& address) {
    boost::asio::io_context context;
    error_code error;
    const auto entries = tcp::resolver(context).resolve(
        address.bare_host(), std::to_string(address.port), tcp::resolver::passive, error);
    bool bound = false;
    for (const auto& entry : entries) {
        error = try_bind(context, entry.endpoint());
        if (error == boost::asio::error::address_in_use) {
            bound = false;
            break;
        }
        bound = bound || !error;
    }
    if (bound) {
        return {};
    }
    return {Code::unavailable, "",
            "cannot listen on " + address.to_string() + ": " + error.message()};
}

}  // namespace isostep::service
