// The web port's TLS, which follows its files as they change.
#pragma once

#include <chrono>

#include "isostep/server.hpp"
#include "isostep/web_stream.hpp"

namespace isostep::service {

/// It is for one thread.
class WebTls {
public:
    explicit WebTls(TlsFiles files) : files_(std::move(files)) {}

    /// Shakes hands if the peer's first byte begins TLS. The stream must outlive that.
    void async_greet(WebStream& stream, const WebStream::Done& done);

private:
    /// Null without TLS.
    boost::asio::ssl::context* current();

    TlsFiles files_;
    std::shared_ptr<boost::asio::ssl::context> context_;
    std::chrono::steady_clock::time_point loaded_at_;
};

}  // namespace isostep::service
