#include "credentials.hpp"

#include <fcntl.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/security/tls_credentials_options.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "isostep/printable.hpp"

namespace isostep::service {
namespace {

constexpr unsigned reload_interval_s = 1;

Status unusable(const char* field, const std::filesystem::path& file, const char* wanted) {
    const char* const reason = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    const std::string name = printable(file.string());
    if (!std::ifstream(file)) {
        return {Code::invalid_argument, field,
                "cannot be read. Its name is not shown, in case that is the key itself"};
    }
    return {Code::invalid_argument, field,
            name + " must be " + wanted + (reason ? std::string(" (") + reason + ")" : "")};
}

std::string contents_of(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

}  // namespace

Status check(const TlsFiles& files) {
    if (files.certificate.empty() && files.key.empty() && files.client_authorities.empty()) {
        return {};
    }
    if (files.certificate.empty() || files.key.empty()) {
        return {Code::invalid_argument, files.certificate.empty() ? "tls_certificate" : "tls_key",
                "is required for TLS"};
    }
    const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_method()),
                                                                    SSL_CTX_free);
    SSL_CTX_set_default_passwd_cb(context.get(), [](char* /*buffer*/, int /*size*/, int /*writing*/,
                                                    void* /*user*/) { return -1; });
    if (SSL_CTX_use_certificate_chain_file(context.get(), files.certificate.c_str()) != 1) {
        return unusable("tls_certificate", files.certificate, "a chain of certificates, as PEM");
    }
    if (SSL_CTX_use_PrivateKey_file(context.get(), files.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context.get()) != 1) {
        return unusable("tls_key", files.key,
                        "the certificate's private key, as PEM without a password");
    }
    if (!files.client_authorities.empty() &&
        SSL_CTX_load_verify_file(context.get(), files.client_authorities.c_str()) != 1) {
        return unusable("tls_client_authorities", files.client_authorities, "certificates, as PEM");
    }
    return {};
}

TlsCopies::Copy::Copy(const std::string& bytes) : descriptor(memfd_create("tls", MFD_CLOEXEC)) {
    std::ofstream(path(), std::ios::binary) << bytes;
}

TlsCopies::Copy::~Copy() { close(descriptor); }

std::filesystem::path TlsCopies::Copy::path() const {
    return "/proc/self/fd/" + std::to_string(descriptor);
}

TlsFiles TlsCopies::paths_of(const Copies& copies) const {
    const auto path = [](const std::filesystem::path& original, const Copy& copy) {
        return original.empty() ? original : copy.path();
    };
    return {path(originals_.certificate, copies[0]), path(originals_.key, copies[1]),
            path(originals_.client_authorities, copies[2])};
}

Status TlsCopies::refresh() {
    const std::array texts{contents_of(originals_.certificate), contents_of(originals_.key),
                           contents_of(originals_.client_authorities)};
    const auto is_copied = [](const std::string& text, const Copy& copy) {
        return text == contents_of(copy.path());
    };
    if (!texts[0].empty() && std::equal(texts.begin(), texts.end(), copies_.begin(), is_copied)) {
        return {};
    }
    if (Status status = check(originals_); !status.ok() || originals_.certificate.empty()) {
        return status;
    }
    const Copies fresh{Copy(texts[0]), Copy(texts[1]), Copy(texts[2])};
    // They may have changed since.
    Status status = check(paths_of(fresh));
    for (std::size_t i = 0; status.ok() && i < fresh.size(); ++i) {
        if (!is_copied(texts.at(i), copies_.at(i))) {
            dup3(fresh.at(i).descriptor, copies_.at(i).descriptor, O_CLOEXEC);
        }
    }
    return status;
}

std::shared_ptr<grpc::ServerCredentials> server_credentials(
    const TlsFiles& files, const std::shared_ptr<grpc::AuthMetadataProcessor>& screen) {
    namespace tls = grpc::experimental;
    if (files.certificate.empty()) {
        return grpc::InsecureServerCredentials();
    }
    tls::TlsServerCredentialsOptions options(std::make_shared<tls::FileWatcherCertificateProvider>(
        files.key.string(), files.certificate.string(), files.client_authorities.string(),
        reload_interval_s));
    options.watch_identity_key_cert_pairs();
    if (!files.client_authorities.empty()) {
        options.watch_root_certs();
        options.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
    }
    std::shared_ptr<grpc::ServerCredentials> credentials = tls::TlsServerCredentials(options);
    credentials->SetAuthMetadataProcessor(screen);
    return credentials;
}

std::shared_ptr<grpc::ChannelCredentials> peer_credentials(const TlsFiles& files,
                                                           const std::string& authorities) {
    grpc::SslCredentialsOptions options{authorities, contents_of(files.key),
                                        contents_of(files.certificate)};
    // gRPC aborts the process on one without the other.
    if (options.pem_private_key.empty() || options.pem_cert_chain.empty()) {
        options = {authorities, "", ""};
    }
    return grpc::SslCredentials(options);
}

}  // namespace isostep::service
