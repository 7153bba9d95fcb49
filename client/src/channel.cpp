#include "channel.hpp"

#include <grpcpp/create_channel.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "isostep/session.hpp"

namespace isostep {

// gRPC would take port 443 for none, and the low 16 bits of one that is too large.
Status check_address(const std::string& address) {
    const std::size_t colon = address.rfind(':');
    const char* const end = address.data() + address.size();
    std::uint16_t port = 0;
    const bool has_port = colon != std::string::npos && colon != 0 &&
                          std::from_chars(address.data() + colon + 1, end, port).ptr == end &&
                          port != 0;
    if (has_port || address.starts_with("unix:") || address.starts_with("unix-abstract:")) {
        return {};
    }
    return {Code::invalid_argument, "address", "must be HOST:PORT with a port from 1 to 65535"};
}

// gRPC aborts the process on a header with other bytes, or on a key without its certificate.
Status check(const Credentials& credentials) {
    for (const auto& [name, text] :
         {std::pair("token", credentials.token), {"server_name", credentials.server_name}}) {
        if (!std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; })) {
            return {Code::invalid_argument, name,
                    "must have only ASCII characters, and no white space"};
        }
    }
    if (credentials.certificate.empty() != credentials.key.empty()) {
        return {Code::invalid_argument, credentials.key.empty() ? "key" : "certificate",
                "is required, since a certificate and its key go together"};
    }
    if (!credentials.tls && !(credentials.authorities.empty() && credentials.key.empty())) {
        return {Code::invalid_argument, "tls", "must be set if there are certificates"};
    }
    return {};
}

void show_token(const Credentials& credentials, grpc::ClientContext& context) {
    if (!credentials.token.empty() && check(credentials).ok()) {
        context.AddMetadata("authorization", "Bearer " + credentials.token);
    }
}

std::shared_ptr<grpc::Channel> open_channel(const std::string& address,
                                            const Credentials& credentials,
                                            std::size_t max_message_bytes) {
    grpc::ChannelArguments arguments;
    arguments.SetMaxReceiveMessageSize(static_cast<int>(
        std::min<std::size_t>(max_message_bytes, std::numeric_limits<int>::max())));
    // Otherwise the clients of one process share a socket, and one's failure to connect delays all.
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    // gRPC would send even a loopback call to the proxy that http_proxy names for web pages.
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    // A paused world is silent, so only a ping can tell it from a server that has vanished.
    arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 15'000);
    arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
    arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    if (!credentials.server_name.empty()) {
        arguments.SetSslTargetNameOverride(credentials.server_name);
    }
    // Without credentials, gRPC makes a channel that never connects.
    std::shared_ptr<grpc::ChannelCredentials> security;
    if (check_address(address).ok() && check(credentials).ok()) {
        security = credentials.tls ? grpc::SslCredentials({credentials.authorities, credentials.key,
                                                           credentials.certificate})
                                   : grpc::InsecureChannelCredentials();
    }
    return grpc::CreateCustomChannel(address, security, arguments);
}

Status to_status(const grpc::Status& status, const std::string& address) {
    if (Status refusal = check_address(address); !refusal.ok()) {
        return refusal;
    }
    switch (status.error_code()) {
        case grpc::OK:
            return {};
        case grpc::UNIMPLEMENTED:
            return {Code::unavailable, "",
                    "the server at " + address + " is not an Isostep server"};
        case grpc::CANCELLED:
            return {Code::unavailable, "", "the server at " + address + " broke off the call"};
        case grpc::DEADLINE_EXCEEDED:
        case grpc::UNAVAILABLE:
        case grpc::UNKNOWN:
            return {Code::unavailable, "",
                    "the server at " + address + " is unavailable: " + status.error_message()};
        default:
            return failure_from_wire(status.error_code(), status.error_message());
    }
}

}  // namespace isostep
