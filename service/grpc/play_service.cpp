// PlayService. It moves bytes: the room's packets go out as they are, shared between all streams.
#include <array>
#include <utility>
#include <vector>

#include "isostep/room/over_limit.hpp"
#include "isostep/v1/play_service.grpc.pb.h"
#include "out_stream.hpp"
#include "services.hpp"

namespace isostep::service {
namespace {

using play::CloseReason;
using RawReactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

/// With this many requests in the world's queue, a stream stops reading, and flow control holds the
/// rest at the client.
constexpr int max_unhandled_requests = 64;

/// A slice that keeps the owner of its bytes alive instead of copying them.
grpc::Slice share(std::string_view bytes, std::shared_ptr<const void> owner) {
    using Owner = std::shared_ptr<const void>;
    return {const_cast<char*>(bytes.data()), bytes.size(),
            [](void* held) { delete static_cast<Owner*>(held); }, new Owner(std::move(owner))};
}

grpc::ByteBuffer share(const Packet& packet) {
    const std::array slices{share(*packet.bytes, packet.bytes),
                            packet.asset ? share(packet.tail, packet.asset) : grpc::Slice()};
    return {slices.data(), packet.asset ? 2U : 1U};
}

Result<play::Request> decode(const grpc::ByteBuffer& buffer) {
    grpc::Slice slice;
    if (!buffer.DumpToSingleSlice(&slice).ok()) {
        return Status{Code::invalid_argument, "", "the request cannot be read"};
    }
    return play::decode_request({reinterpret_cast<const char*>(slice.begin()), slice.size()});
}

}  // namespace

class PlayStream final : public OutStream<RawReactor, grpc::ByteBuffer>, public PlayLink {
public:
    PlayStream(const Premises& premises, grpc::CallbackServerContext* context)
        : OutStream(premises.host, context),
          premises_(premises),
          host_(premises.host),
          lobby_(premises.lobby),
          id_(host_.next_client_id()),
          timer_(host_.loop()) {}

    void start(const Result<Grant>& grant) {
        own_self();
        if (!grant.ok()) {
            refuse(grant.status());
            return;
        }
        is_counted_ = true;
        const std::size_t limit = host_.limits().max_connections;
        if (++host_.meters().connections > limit) {
            turn_away(CloseReason::refused,
                      over_limit("", "the server is full", "max_connections", limit));
            return;
        }
        grant_ = *grant;
        if (!lobby_.enter(self())) {
            turn_away(CloseReason::server_stopping, stopping_status());
            return;
        }
        const std::chrono::milliseconds wait(host_.limits().max_join_wait_ms);
        timer_.set(steady_now() + wait, [weak = std::weak_ptr(self())] {
            if (const auto stream = weak.lock()) {
                stream->give_up_on_join();
            }
        });
        read_next();
    }

    /// Closes a stream that has reached no world.
    void turn_away(CloseReason reason, const Status& status) {
        close({reason, static_cast<std::uint32_t>(status.code),
               status.ok() ? "" : status.to_string()});
    }

    Status send(const Packet& packet) override {
        if (packet.asset) {
            allow_for_cooking();
        }
        host_.meters().bytes_sent += packet.size();
        return write(share(packet), packet.size(), packet.whole_bytes);
    }

    void send_datagram(const std::string& bytes) override {
        host_.meters().bytes_sent += bytes.size();
        datagrams_->send(bytes);
    }

    void close(const play::Closed& closed) override {
        const grpc::Status status(static_cast<grpc::StatusCode>(closed.code), closed.message);
        if (end(status, share(make_packet({closed}))) && !status.ok()) {
            premises_.log.write(
                closed.reason == CloseReason::unauthorized ? LogLevel::debug : LogLevel::info,
                "closed client " + std::to_string(id_) + ": " + closed.message);
        }
    }

    void request_handled(play::Path path) override {
        if (path == play::Path::datagram) {
            --unhandled_datagrams_;
        } else if (unhandled_-- == max_unhandled_requests) {
            read_next();
        }
    }

    // One read is out at a time, so these calls never overlap, and on_done follows them all.
    void OnReadDone(bool ok) override {
        if (!ok) {
            leave(CloseReason::left, {});
            return;
        }
        host_.meters().bytes_received += incoming_.Length();
        Result<play::Request> request = decode(incoming_);
        incoming_.Clear();
        if (!request.ok()) {
            leave(CloseReason::bad_request, request.status());
        } else if (const Status renewed = renew(request->access_token); !renewed.ok()) {
            leave(CloseReason::unauthorized, renewed);
        } else if (world_) {
            world_->receive(id_, *std::move(request), self());
            // Counted only now, or the world could start the next read before this one is queued.
            if (++unhandled_ < max_unhandled_requests) {
                read_next();
            }
        } else if (lobby_.leave(self())) {
            join(*std::move(request));
        }
    }

private:
    std::shared_ptr<PlayStream> self() {
        return std::static_pointer_cast<PlayStream>(shared_from_this());
    }

    void read_next() {
        unless_ending([this] { StartRead(&incoming_); });
    }

    void refuse(const Status& status) {
        ++host_.meters().refused_calls;
        turn_away(CloseReason::unauthorized, status);
    }

    Status renew(const std::string& token) {
        if (token.empty()) {
            return {};
        }
        Result<Grant> later = premises_.gate.admit(token, steady_now());
        if (Status status = later.ok() ? check_renewal(grant_, *later) : later.status();
            !status.ok()) {
            return status;
        }
        grant_ = *std::move(later);
        if (world_) {
            mind_expiry();
        }
        return {};
    }

    void mind_expiry() {
        const Time end = expires_at_ = steady_now() + time_left(grant_);
        timer_.set(end, [weak = std::weak_ptr(self()), weak_world = std::weak_ptr(world_)] {
            const auto stream = weak.lock();
            if (const auto world = weak_world.lock();
                world && stream && steady_now() >= stream->expires_at_.load()) {
                world->drop(stream->id_, CloseReason::unauthorized, expired_status());
            }
        });
    }

    void turn_away_from(const std::string& world_id, const Status& absence) {
        if (const std::string address = host_.address_of(world_id); !address.empty()) {
            close({.reason = CloseReason::moved,
                   .code = grpc::UNAVAILABLE,
                   .message = "the world has moved to " + address,
                   .address = address});
        } else {
            turn_away(absence.code == Code::unavailable ? CloseReason::server_stopping
                                                        : CloseReason::refused,
                      absence.within("join"));
        }
    }

    std::optional<play::DatagramOffer> offer_datagrams() {
        datagrams_ =
            premises_.udp->connect([weak = std::weak_ptr(self()),
                                    weak_world = std::weak_ptr(world_)](std::string_view bytes) {
                const auto stream = weak.lock();
                if (const auto hosted = weak_world.lock(); hosted && stream) {
                    stream->take_datagram(*hosted, bytes);
                }
            });
        play::DatagramOffer offer = datagrams_->offer();
        if (const std::uint16_t port = premises_.address.udp_port(); port != 0) {
            offer.port = port;
        }
        return offer;
    }

    void join(play::Request request) {
        if (!request.join) {
            turn_away(CloseReason::bad_request,
                      {Code::invalid_argument, "join", "is required in the first request"});
            return;
        }
        if (const Status allowed = bind_join(grant_, *request.join); !allowed.ok()) {
            refuse(allowed.within("join"));
            return;
        }
        const auto world = find_world(host_, request.join->world_id);
        if (!world.ok()) {
            turn_away_from(request.join->world_id, world.status());
            return;
        }
        world_ = *world;
        premises_.log.write(LogLevel::debug,
                            "client " + std::to_string(id_) + " joins world " + world_->id(),
                            world_->id());
        const bool offers = premises_.udp != nullptr && request.join->wants_datagrams;
        world_->admit(id_, std::move(request), self(), offers ? offer_datagrams() : std::nullopt);
        mind_expiry();
        read_next();
    }

    /// Nothing can hold a datagram back at its sender, so one too many is lost.
    void take_datagram(HostedWorld& world, std::string_view bytes) {
        host_.meters().bytes_received += bytes.size();
        Result<play::Request> request = play::decode_request(bytes);
        if (request.ok() && request->ping) {
            datagrams_->prove(request->ping->challenge);
        }
        if (request.ok() && unhandled_datagrams_ < max_unhandled_requests) {
            ++unhandled_datagrams_;
            world.receive(id_, *std::move(request), self(), play::Path::datagram);
        }
    }

    void give_up_on_join() {
        if (lobby_.leave(self())) {
            turn_away(CloseReason::too_slow,
                      over_limit("join", "did not arrive", "max_join_wait_ms",
                                 host_.limits().max_join_wait_ms));
        }
    }

    void leave(CloseReason reason, const Status& status) {
        if (world_) {
            world_->drop(id_, reason, status);
        } else if (lobby_.leave(self())) {
            turn_away(reason, status);
        }
    }

    void on_done() override {
        leave(CloseReason::left, {});
        world_.reset();
        host_.meters().connections -= is_counted_ ? 1 : 0;
    }

    const Premises& premises_;
    Host& host_;
    Lobby& lobby_;
    const ClientId id_;
    /// For the join, and then for the token.
    Timer timer_;
    Grant grant_;
    /// A stream without a token takes no place from a player.
    bool is_counted_ = false;
    std::atomic<Time> expires_at_{};
    grpc::ByteBuffer incoming_;
    std::shared_ptr<HostedWorld> world_;
    /// Set before any other thread knows of the stream's join.
    std::shared_ptr<UdpPort::Connection> datagrams_;
    std::atomic<int> unhandled_ = 0;
    std::atomic<int> unhandled_datagrams_ = 0;
};

bool Lobby::enter(const std::shared_ptr<PlayStream>& stream) {
    const std::lock_guard lock(mutex_);
    return !closed_ && streams_.insert(stream).second;
}

bool Lobby::leave(const std::shared_ptr<PlayStream>& stream) {
    const std::lock_guard lock(mutex_);
    return streams_.erase(stream) == 1;
}

void Lobby::close() {
    std::unique_lock lock(mutex_);
    closed_ = true;
    const auto streams = std::exchange(streams_, {});
    lock.unlock();
    for (const auto& stream : streams) {
        stream->turn_away(CloseReason::server_stopping, stopping_status());
    }
}

namespace {

class PlayService final
    : public v1::PlayService::WithRawCallbackMethod_Play<v1::PlayService::Service> {
public:
    explicit PlayService(const Premises& premises) : premises_(premises) {}

    RawReactor* Play(grpc::CallbackServerContext* context) override {
        ++premises_.host.meters().calls;
        const auto stream = std::make_shared<PlayStream>(premises_, context);
        stream->start(admit(premises_.gate, *context));
        return stream.get();
    }

private:
    const Premises& premises_;
};

}  // namespace

std::unique_ptr<grpc::Service> make_play_service(const Premises& premises) {
    return std::make_unique<PlayService>(premises);
}

}  // namespace isostep::service
