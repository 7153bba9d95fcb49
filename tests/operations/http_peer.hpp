// Just enough HTTP on loopback, which shares no code with the server's.
#pragma once

#include <functional>
#include <string>
#include <thread>

namespace isostep {

/// The whole response, with its status line.
std::string http_get(const std::string& address, const std::string& path);

/// Answers each request with status 200, one at a time.
class HttpStandIn {
public:
    /// It takes a method and a path, such as `POST /ready`, and a body.
    using Handler = std::function<std::string(const std::string&, const std::string&)>;

    explicit HttpStandIn(Handler handler);
    HttpStandIn(const HttpStandIn&) = delete;
    HttpStandIn& operator=(const HttpStandIn&) = delete;
    ~HttpStandIn();

    [[nodiscard]] std::string port() const;

private:
    void answer(int peer) const;

    Handler handler_;
    int socket_;
    std::thread thread_;
};

}  // namespace isostep
