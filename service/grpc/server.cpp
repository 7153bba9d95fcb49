#include "isostep/server.hpp"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <csignal>
#include <limits>
#include <mutex>
#include <vector>

#include "credentials.hpp"
#include "guard.hpp"
#include "health.pb.h"
#include "isostep/host/cpu_quota.hpp"
#include "isostep/host/periodic.hpp"
#include "isostep/v1/play_service.pb.h"
#include "operations/agones.hpp"
#include "operations/http_call.hpp"
#include "services.hpp"
#include "shelf.hpp"
#include "web/pages.hpp"
#include "web/site.hpp"
#include "web/web_port.hpp"

namespace isostep {
namespace {

/// How long peers have to read their last messages when the server stops.
constexpr auto shutdown_grace = std::chrono::seconds(2);

// A peer that vanished without a word gives up its seat within the sum of the first two.
constexpr int keepalive_interval_ms = 20'000;
constexpr int keepalive_timeout_ms = 10'000;
constexpr int min_client_ping_interval_ms = 500;
// A connection that has no call keeps its descriptor no longer than these. A client makes another.
constexpr int handshake_timeout_ms = 10'000;
constexpr int max_connection_idle_ms = 300'000;

constexpr auto upkeep_pause = std::chrono::seconds(1);

int as_int(std::size_t limit) {
    return static_cast<int>(std::min<std::size_t>(limit, std::numeric_limits<int>::max()));
}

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
    builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, handshake_timeout_ms);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, max_connection_idle_ms);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                               as_int(limits.max_calls_per_connection));
    builder.SetMaxReceiveMessageSize(as_int(limits.max_message_bytes));
    builder.SetResourceQuota(grpc::ResourceQuota().Resize(limits.max_network_bytes));
}

Status check_options(const ServerOptions& options) {
    if (options.workers > limits::max_workers) {
        return {Code::invalid_argument, "workers",
                "must be at most " + std::to_string(limits::max_workers)};
    }
    for (const auto& [name, text] : {std::pair("http", options.http),
                                     {"metrics", options.metrics},
                                     {"advertise", options.advertise}}) {
        if (const Status status =
                text.empty() ? Status{} : service::parse_listen_address(text).status();
            !status.ok()) {
            return status.within(name);
        }
    }
    const Status status = service::check_visitors(options);
    return status.ok() ? service::check(options.tls) : status;
}

Status check_exposure(const ServerOptions& options, const service::ListenAddress& address) {
    const bool has_tls = !options.tls.certificate.empty();
    const bool has_keys = !options.token_keys.empty();
    if ((has_tls && has_keys) || options.insecure || service::is_loopback(address)) {
        return {};
    }
    return {Code::invalid_argument, "listen",
            address.to_string() + " can be reached from other machines, so give " +
                (has_tls ? "" : "--tls-certificate and --tls-key") +
                (has_tls || has_keys ? "" : ", and ") +
                (has_keys
                     ? ""
                     : "--token-keys (a file with a secret, such as from `openssl rand -hex 32`)") +
                "; or give --insecure if you trust the whole network"};
}

}  // namespace

class Server::Parts {
public:
    Parts(const ServerOptions& options, service::ListenAddress address,
          std::unique_ptr<service::UdpPort> udp)
        : options_(options),
          address_(std::move(address)),
          workers_(options.workers == 0 ? service::usable_cores() : options.workers),
          log_(options.log_level, options.log_format),
          gate_(options.token_keys, options.token_audience, options.limits.max_calls_per_s),
          host_({.workers = workers_,
                 .limits = options.limits,
                 .warn =
                     [this](const std::string& world_id, const std::string& line) {
                         log_.write(LogLevel::warning, line, world_id);
                     },
                 .rules = options.rules,
                 .data = options.data,
                 .archive = options.archive,
                 .notes_crashes = options.handle_signals}),
          udp_port_(udp ? udp->port() : 0),
          udp_(std::move(udp)) {
        public_address_.set(options.advertise, options.advertise_udp_port);
    }

    ~Parts() { stop(); }

    Status start() {
        if (const Status status = gate_.load_keys().status(); !status.ok()) {
            return {Code::invalid_argument, "token_keys", status.to_string()};
        }
        if (options_.handle_signals) {
            host_.loop().on_stop_signal([this](int number) {
                number == SIGTERM ? lifecycle_.drain() : lifecycle_.ask_to_stop();
            });
        }
        // A probe is answered while the worlds come back, which may take long.
        Status status = shelf_.open(options_.recordings);
        status = status.ok() ? tls_.refresh() : status;
        status = status.ok() ? listen_for_http() : status;
        status = status.ok() ? host_.open() : status;
        status = status.ok() ? listen() : status;
        if (!status.ok()) {
            return status;
        }
        if (web_) {
            web_->start_calls(*server_);
        }
        started_host_ = &host_;
        upkeep_.emplace(upkeep_pause, [this] { tend(); });
        if (options_.agones_port != 0) {
            agones_.emplace(options_.agones_port, host_, lifecycle_,
                            options_.advertise.empty() ? &public_address_ : nullptr, log_);
            agones_upkeep_.emplace(upkeep_pause, [this] { agones_->tend(); });
        }
        return {};
    }

    [[nodiscard]] const service::ListenAddress& address() const { return address_; }
    [[nodiscard]] std::uint16_t udp_port() const { return udp_port_; }
    [[nodiscard]] std::string http_address() const { return web_ ? web_->address() : ""; }
    [[nodiscard]] std::string metrics_address() const {
        return metrics_ ? metrics_->address() : "";
    }
    [[nodiscard]] std::uint32_t workers() const { return workers_; }
    [[nodiscard]] const Status& outcome() const { return outcome_; }
    service::Lifecycle& lifecycle() { return lifecycle_; }

    void stop() {
        lifecycle_.ask_to_stop();
        std::call_once(stopped_, [this] {
            if (server_) {
                stop_serving();
            }
            web_.reset();
            metrics_.reset();
        });
    }

private:
    Status listen_for_http() {
        const auto open = [this](const std::string& address, auto& port,
                                 service::WebPort::Handler handler) {
            if (address.empty()) {
                return Status{};
            }
            auto opened = service::WebPort::open(*service::parse_listen_address(address),
                                                 tls_.files(), options_.limits, std::move(handler));
            if (!opened.ok()) {
                return opened.status();
            }
            port = *std::move(opened);
            return Status{};
        };
        const Status status = open(options_.http, web_, [this](const auto& request) {
            return site_.answer(request, started_host_);
        });
        return !status.ok() ? status
                            : open(options_.metrics, metrics_, [this](const auto& request) {
                                  return site_.answer_scraper(request, started_host_);
                              });
    }

    Status listen() {
        enable_health_and_reflection();
        grpc::ServerBuilder builder;
        configure(builder, host_.limits());
        int port = 0;
        builder.AddListeningPort(
            address_.to_string(),
            service::server_credentials(tls_.files(), service::make_screen(gate_, host_.meters())),
            &port);
        services_ = service::make_services(premises_);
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
        const auto on_or_off = [](bool is_on) { return is_on ? "on" : "off"; };
        log_.write(LogLevel::info, "listening on " + address_.to_string() + " with " +
                                       std::to_string(workers_) + " workers; TLS " +
                                       on_or_off(!options_.tls.certificate.empty()) + ", tokens " +
                                       on_or_off(!gate_.is_open()) + ", storage " +
                                       on_or_off(!options_.data.empty()));
        return {};
    }

    void tend() {
        host_.tend(service::steady_now());
        const Result<bool> changed = gate_.load_keys();
        keys_complaint_.update(changed.status());
        if (changed.ok() && *changed) {
            log_.write(LogLevel::info, "the keys for tokens have changed");
        }
        tls_complaint_.update(tls_.refresh());
        if (lifecycle_.is_draining() && !std::exchange(has_told_of_drain_, true)) {
            log_.write(LogLevel::info, "draining");
            server_->GetHealthCheckService()->SetServingStatus("", false);
        }
    }

    // The worlds end first, while gRPC can still carry their last words.
    void stop_serving() {
        upkeep_.reset();
        log_.write(LogLevel::info, "stopping");
        server_->GetHealthCheckService()->Shutdown();
        lobby_.close();
        outcome_ = host_.stop();
        if (web_) {
            web_->end_calls(shutdown_grace);
        }
        server_->Shutdown(std::chrono::system_clock::now() + shutdown_grace);
        server_.reset();
        udp_.reset();
        agones_upkeep_.reset();
        if (agones_ && outcome_.ok()) {
            agones_->shut_down();
        }
    }

    const ServerOptions options_;
    service::ListenAddress address_;
    const std::uint32_t workers_;
    std::once_flag stopped_;
    Status outcome_;
    bool has_told_of_drain_ = false;
    service::Log log_;
    service::Complaint keys_complaint_{log_, "reloading token_keys"};
    service::Complaint tls_complaint_{log_, "reloading the TLS files"};
    service::TlsCopies tls_{options_.tls};
    service::Gate gate_;
    service::Site site_{options_, gate_};
    service::Shelf shelf_;
    service::Lobby lobby_;
    service::PublicAddress public_address_;
    service::Lifecycle lifecycle_{host_, std::chrono::milliseconds(options_.drain_ms)};
    std::vector<std::unique_ptr<grpc::Service>> services_;
    /// After all that its last jobs and timers may use.
    service::Host host_;
    std::atomic<service::Host*> started_host_ = nullptr;
    std::uint16_t udp_port_;
    /// After the host, whose worlds its handlers call.
    std::unique_ptr<service::UdpPort> udp_;
    const service::Premises premises_{host_,        gate_, lobby_, lifecycle_, public_address_,
                                      options_.tls, log_,  shelf_, udp_.get()};
    std::unique_ptr<grpc::Server> server_;
    std::unique_ptr<service::WebPort> web_;
    std::unique_ptr<service::WebPort> metrics_;
    std::optional<service::Agones> agones_;
    std::optional<service::Periodic> upkeep_;
    std::optional<service::Periodic> agones_upkeep_;
};

Result<Server> Server::start(const ServerOptions& options) {
    const Result<service::ListenAddress> address = service::parse_listen_address(options.listen);
    if (!address.ok()) {
        return address.status().within("listen");
    }
    Status status = check_options(options);
    status = status.ok() ? check_exposure(options, *address) : status;
    status = status.ok() ? service::check_can_listen(*address) : status;
    if (!status.ok()) {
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
    status = parts->start();
    if (!status.ok()) {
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
std::string Server::http_address() const { return parts_->http_address(); }
std::string Server::metrics_address() const { return parts_->metrics_address(); }
Status Server::outcome() const { return parts_->outcome(); }
void Server::drain() { parts_->lifecycle().drain(); }
void Server::stop() { parts_->stop(); }

void Server::wait() {
    parts_->lifecycle().wait();
    stop();
}

bool has_inspector() { return !service::inspector_pages().empty(); }

Status probe_server(const std::string& http, Probe probe) {
    Result<service::ListenAddress> address = service::parse_listen_address(http);
    if (!address.ok()) {
        return address.status().within("http");
    }
    if (address->host == "0.0.0.0" || address->host == "[::]") {
        address->host = "localhost";
    }
    return service::http_call(*address, "GET", probe == Probe::liveness ? "/healthz" : "/readyz")
        .status();
}

bool is_loopback(const std::string& address) {
    const Result<service::ListenAddress> parsed = service::parse_listen_address(address);
    return parsed.ok() && service::is_loopback(*parsed);
}

}  // namespace isostep
