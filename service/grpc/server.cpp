#include "isostep/server.hpp"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <condition_variable>
#include <limits>
#include <mutex>
#include <vector>

#include "health.pb.h"
#include "isostep/host/cpu_quota.hpp"
#include "isostep/v1/play_service.pb.h"
#include "listen_address.hpp"
#include "services.hpp"

namespace isostep {
namespace {

/// How long peers have to read their last messages when the server stops.
constexpr auto shutdown_grace = std::chrono::seconds(2);

// A peer that vanished without a word gives up its seat within the sum of the first two.
constexpr int keepalive_interval_ms = 20'000;
constexpr int keepalive_timeout_ms = 10'000;
constexpr int min_client_ping_interval_ms = 500;

void enable_health_and_reflection() {
    static std::once_flag once;
    std::call_once(once, [] {
        grpc::EnableDefaultHealthCheckService(true);
        // The linker keeps the plugin and a descriptor only if something names it, and the two
        // services below work on plain bytes.
        grpc::reflection::InitProtoReflectionServerBuilderPlugin();
        grpc::health::v1::HealthCheckRequest::descriptor();
        v1::PlayRequest::descriptor();
    });
}

void configure(grpc::ServerBuilder& builder, const ServiceLimits& limits) {
    // Otherwise a second server shares the port in silence, and gets some of the calls.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, keepalive_interval_ms);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, keepalive_timeout_ms);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                               min_client_ping_interval_ms);
    builder.SetMaxReceiveMessageSize(static_cast<int>(
        std::min<std::size_t>(limits.max_message_bytes, std::numeric_limits<int>::max())));
}

}  // namespace

class Server::Parts {
public:
    Parts(const ServerOptions& options, service::ListenAddress address,
          std::unique_ptr<service::UdpPort> udp)
        : address_(std::move(address)),
          workers_(options.workers == 0 ? service::usable_cores() : options.workers),
          log_(options.log_level),
          host_({workers_, options.limits,
                 [this](const std::string& line) { log_.write(LogLevel::warning, line); },
                 options.rules}),
          udp_port_(udp ? udp->port() : 0),
          udp_(std::move(udp)) {
        services_.push_back(service::make_world_service(host_, log_));
        services_.push_back(service::make_play_service(host_, lobby_, udp_.get(), log_));
        services_.push_back(service::make_audit_service(host_));
        if (options.handle_signals) {
            host_.loop().on_stop_signal([this] { ask_to_stop(); });
        }
    }

    ~Parts() { stop(); }

    Status listen() {
        enable_health_and_reflection();
        grpc::ServerBuilder builder;
        configure(builder, host_.limits());
        int port = 0;
        builder.AddListeningPort(address_.to_string(), grpc::InsecureServerCredentials(), &port);
        for (const auto& each : services_) {
            builder.RegisterService(each.get());
        }
        server_ = builder.BuildAndStart();
        if (!server_) {
            return {Code::unavailable, "", "cannot listen on " + address_.to_string()};
        }
        address_.port = static_cast<std::uint16_t>(port);
        for (const char* name : {"WorldService", "PlayService", "AuditService"}) {
            server_->GetHealthCheckService()->SetServingStatus(std::string("isostep.v1.") + name,
                                                               true);
        }
        log_.write(LogLevel::info, "listening on " + address_.to_string() + " with " +
                                       std::to_string(workers_) + " workers");
        return {};
    }

    [[nodiscard]] const service::ListenAddress& address() const { return address_; }
    [[nodiscard]] std::uint16_t udp_port() const { return udp_port_; }
    [[nodiscard]] std::uint32_t workers() const { return workers_; }

    void wait() {
        std::unique_lock lock(mutex_);
        asked_.wait(lock, [this] { return asked_to_stop_; });
        lock.unlock();
        stop();
    }

    // The worlds end first, while gRPC can still carry their last words.
    void stop() {
        ask_to_stop();
        std::call_once(stopped_, [this] {
            if (server_) {
                log_.write(LogLevel::info, "stopping");
                server_->GetHealthCheckService()->Shutdown();
                lobby_.close();
                host_.stop();
                server_->Shutdown(std::chrono::system_clock::now() + shutdown_grace);
                server_.reset();
                udp_.reset();
            }
        });
    }

private:
    void ask_to_stop() {
        const std::lock_guard lock(mutex_);
        asked_to_stop_ = true;
        asked_.notify_all();
    }

    service::ListenAddress address_;
    std::uint32_t workers_;
    std::mutex mutex_;
    std::condition_variable asked_;
    bool asked_to_stop_ = false;
    std::once_flag stopped_;
    service::Log log_;
    service::Lobby lobby_;
    std::vector<std::unique_ptr<grpc::Service>> services_;
    /// After all that its last jobs and timers may use.
    service::Host host_;
    std::uint16_t udp_port_;
    /// After the host, whose worlds its handlers call.
    std::unique_ptr<service::UdpPort> udp_;
    std::unique_ptr<grpc::Server> server_;
};

Result<Server> Server::start(const ServerOptions& options) {
    if (options.workers > limits::max_workers) {
        return Status{Code::invalid_argument, "workers",
                      "must be at most " + std::to_string(limits::max_workers)};
    }
    const Result<service::ListenAddress> address = service::parse_listen_address(options.listen);
    if (!address.ok()) {
        return address.status().within("listen");
    }
    if (Status status = service::check_can_listen(*address); !status.ok()) {
        return status;
    }
    Result<std::unique_ptr<service::UdpPort>> udp = std::unique_ptr<service::UdpPort>();
    if (options.udp) {
        udp = service::UdpPort::open(address->bare_host(),
                                     options.udp_port != 0 ? options.udp_port : address->port);
    }
    if (!udp.ok()) {
        return udp.status();
    }
    auto parts = std::make_unique<Parts>(options, *address, *std::move(udp));
    if (Status status = parts->listen(); !status.ok()) {
        return status;
    }
    return Server(std::move(parts));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

std::uint16_t Server::port() const { return parts_->address().port; }
std::string Server::address() const { return parts_->address().to_string(); }
std::uint16_t Server::udp_port() const { return parts_->udp_port(); }
std::uint32_t Server::workers() const { return parts_->workers(); }
void Server::wait() { parts_->wait(); }
void Server::stop() { parts_->stop(); }

}  // namespace isostep
