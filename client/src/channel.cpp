#include "channel.hpp"

#include <grpcpp/create_channel.h>

#include <algorithm>
#include <limits>

#include "isostep/session.hpp"

namespace isostep {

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
