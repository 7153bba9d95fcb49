// Plain HTTP/1.1, for probes, metrics and a sidecar. Only its source includes Beast.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "operations/listen_address.hpp"

namespace isostep::service {

struct HttpResponse {
    unsigned status = 200;
    std::string body{};
    std::string content_type = "text/plain; charset=utf-8";
};

/// Answers GET and HEAD on a thread of its own.
class HttpServer {
public:
    /// It takes a path without its query, and must not throw.
    using Handler = std::function<HttpResponse(const std::string& path)>;

    static Result<std::unique_ptr<HttpServer>> open(const ListenAddress& address, Handler handler);
    /// No handler runs once this has returned.
    ~HttpServer();

    [[nodiscard]] std::uint16_t port() const;

private:
    class Parts;
    explicit HttpServer(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

/// Returns the body of a reply whose status is 200. It waits for up to two seconds.
Result<std::string> http_call(const ListenAddress& address, const std::string& method,
                              const std::string& path, const std::string& json = "");

}  // namespace isostep::service
