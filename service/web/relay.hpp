// Calls the server's own gRPC services from within its process, with bytes. So a WebSocket meets
// the same guard, limits and rooms as any other client.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "web/http_messages.hpp"

namespace grpc {
class Channel;
class Server;
}  // namespace grpc

namespace isostep::service {

std::shared_ptr<grpc::Channel> channel_to(grpc::Server& server);

/// One call. It and its listener are called on one thread, to which `Post` hands work from any.
class Relay {
public:
    using Post = std::function<void(std::function<void()>)>;

    class Listener {
    public:
        virtual ~Listener() = default;

        /// The next comes only after `read`.
        virtual void on_response(std::string bytes) = 0;
        /// The last write is done, and the service takes more.
        virtual void on_written() = 0;
        /// The last call, with a gRPC status. Until then the relay keeps the listener alive.
        virtual void on_end(int code, const std::string& message) = 0;
    };

    static std::shared_ptr<Relay> start(const std::shared_ptr<grpc::Channel>& channel,
                                        const CallTerms& terms, Post post,
                                        std::shared_ptr<Listener> listener);
    virtual ~Relay() = default;

    // Each of these does nothing once the call is ending.
    virtual void write(std::string_view bytes, bool is_last) = 0;
    virtual void close_writing() = 0;
    virtual void read() = 0;
    virtual void cancel() = 0;
};

}  // namespace isostep::service
