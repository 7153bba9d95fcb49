#include "web/visitors.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <boost/asio/ip/address.hpp>

#include "isostep/printable.hpp"
#include "operations/listen_address.hpp"

namespace isostep::service {
namespace {

std::string lower_case(const std::string& text) { return absl::AsciiStrToLower(text); }

/// Of `HOST` or `HOST:PORT`, in lower case and without brackets.
std::string name_in(const std::string& authority) {
    return lower_case(authority.starts_with('[') ? authority.substr(1, authority.find(']') - 1)
                                                 : authority.substr(0, authority.find(':')));
}

bool is_ip_address(const std::string& name) {
    boost::system::error_code error;
    boost::asio::ip::make_address(name, error);
    return !error;
}

bool has_only(std::string_view text, std::string_view marks) {
    return !text.empty() && std::ranges::all_of(text, [marks](char each) {
        return std::isalnum(static_cast<unsigned char>(each)) != 0 ||
               marks.find(each) != std::string_view::npos;
    });
}

/// As a browser writes it: in lower case, with no last slash and no default port.
std::string plain_origin(const std::string& written) {
    std::string origin = lower_case(written);
    const std::string_view default_port = origin.starts_with("https:") ? ":443" : ":80";
    for (const std::string_view ending : {std::string_view("/"), default_port}) {
        origin.resize(origin.size() - (origin.ends_with(ending) ? ending.size() : 0));
    }
    return origin;
}

bool is_origin(std::string_view text) {
    const std::size_t mark = text.find("://");
    return mark != std::string_view::npos && has_only(text.substr(0, mark), "+-.") &&
           has_only(text.substr(mark + 3), "-._:[]");
}

Status denied(std::string message) { return {Code::permission_denied, "", std::move(message)}; }

}  // namespace

Status check_visitors(const ServerOptions& options) {
    for (const std::string& origin : options.http_origins) {
        if (origin == "*" && options.token_keys.empty()) {
            return {Code::invalid_argument, "http_origins",
                    "may be * only with token_keys, or any page would be an admin"};
        }
        if (origin != "*" && !is_origin(plain_origin(origin))) {
            return {Code::invalid_argument, "http_origins",
                    "must each be like https://game.example.com, not " + excerpt(origin)};
        }
    }
    for (const std::string& host : options.http_hosts) {
        if (!has_only(host, "-._")) {
            return {Code::invalid_argument, "http_hosts",
                    "must each be a name without a port, not " + excerpt(host)};
        }
    }
    return {};
}

Visitors::Visitors(const ServerOptions& options, const std::string& address) {
    if (address.empty()) {
        return;
    }
    for (const std::string& each : {options.listen, address, options.advertise}) {
        hosts_.insert(name_in(each));
    }
    hosts_.erase("");
    std::ranges::transform(options.http_hosts, std::inserter(hosts_, hosts_.end()), lower_case);
    std::ranges::transform(options.http_origins, std::inserter(origins_, origins_.end()),
                           plain_origin);
    is_loopback_ = is_loopback(*parse_listen_address(address));
    const bool is_exposed = !is_loopback_ && !options.insecure;
    needs_tls_ = is_exposed || !options.tls.client_authorities.empty();
    is_unguarded_ = is_exposed && (options.tls.certificate.empty() || options.token_keys.empty());
}

Status Visitors::check_monitor(const HttpRequest& request) const {
    const Status status = is_loopback_ ? check_host(request) : Status{};
    return status.ok() && (request.is_for_other_site || !request.origin.empty())
               ? denied("No page of another origin may read this")
               : status;
}

Status Visitors::check(const HttpRequest& request) const {
    if (is_unguarded_) {
        return denied(
            "Other machines can reach this port, so it has only probes and metrics unless the "
            "server is given TLS and token keys, or --insecure");
    }
    if (needs_tls_ && !request.has_tls) {
        return denied("This needs TLS: use https or wss, on the same port");
    }
    const Status status = check_host(request);
    return status.ok() ? check_origin(request) : status;
}

// Every browser sends a Host, and a number cannot be made to stand for another address.
Status Visitors::check_host(const HttpRequest& request) const {
    const std::string name = name_in(request.host);
    return request.host.empty() || is_ip_address(name) || hosts_.contains(name)
               ? Status{}
               : denied("The host " + excerpt(name) + " is not in http_hosts");
}

// A proxy may have taken the TLS off a request of the server's own page.
Status Visitors::check_origin(const HttpRequest& request) const {
    if (request.origin.empty()) {
        return request.is_for_other_site ? denied("No page of another origin may embed this")
                                         : Status{};
    }
    const std::string origin = plain_origin(request.origin);
    const bool is_own = origin == plain_origin("https://" + request.host) ||
                        (!request.has_tls && origin == plain_origin("http://" + request.host));
    return is_own || origins_.contains(origin) || origins_.contains("*")
               ? Status{}
               : denied("The origin " + excerpt(origin) + " is not in http_origins");
}

}  // namespace isostep::service
