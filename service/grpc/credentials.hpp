// A server's TLS.
#pragma once

#include <grpcpp/security/credentials.h>
#include <grpcpp/security/server_credentials.h>

#include <array>
#include <memory>
#include <utility>

#include "isostep/server.hpp"

namespace isostep::service {

/// gRPC itself would start with files that it cannot use, and then fail every handshake.
Status check(const TlsFiles& files);

/// The last files that were good, in memory. gRPC follows these, since it would also take a new
/// certificate whose key has yet to come.
class TlsCopies {
public:
    explicit TlsCopies(TlsFiles originals) : originals_(std::move(originals)) {}

    /// After a failure the earlier copies stay.
    Status refresh();
    [[nodiscard]] TlsFiles files() const { return paths_of(copies_); }

private:
    struct Copy {
        explicit Copy(const std::string& bytes = "");
        Copy(const Copy&) = delete;
        Copy& operator=(const Copy&) = delete;
        ~Copy();

        [[nodiscard]] std::filesystem::path path() const;

        int descriptor;
    };
    using Copies = std::array<Copy, 3>;

    [[nodiscard]] TlsFiles paths_of(const Copies& copies) const;

    TlsFiles originals_;
    Copies copies_{Copy(), Copy(), Copy()};
};

/// They follow the files as those change. `screen` is used only if there are any.
std::shared_ptr<grpc::ServerCredentials> server_credentials(
    const TlsFiles& files, const std::shared_ptr<grpc::AuthMetadataProcessor>& screen);
/// For calling another server, with this one's certificate if it has one. `authorities` is PEM.
std::shared_ptr<grpc::ChannelCredentials> peer_credentials(const TlsFiles& files,
                                                           const std::string& authorities);

}  // namespace isostep::service
