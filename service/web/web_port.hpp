// Listens for HTTP, with or without TLS, on a thread of its own.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "isostep/server.hpp"
#include "operations/listen_address.hpp"
#include "web/http_messages.hpp"

namespace grpc {
class Server;
}  // namespace grpc

namespace isostep::service {

class WebPort {
public:
    /// It must not throw, nor take a call before `start_calls`.
    using Handler = std::function<HttpAnswer(const HttpRequest&)>;

    static Result<std::unique_ptr<WebPort>> open(const ListenAddress& address, const TlsFiles& tls,
                                                 const ServiceLimits& limits, Handler handler);
    /// No handler runs once this has returned.
    ~WebPort();

    /// `HOST:PORT`, with the port that was bound.
    [[nodiscard]] const std::string& address() const;

    /// WebSockets reach the services of this server, until `end_calls`.
    void start_calls(grpc::Server& server);
    /// Waits for those that are open to end, and cuts off the rest after `grace`. Probes are still
    /// answered.
    void end_calls(std::chrono::milliseconds grace);

private:
    class Parts;
    explicit WebPort(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace isostep::service
