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
    PlayStream(Host& host, Lobby& lobby, UdpPort* udp, const Log& log,
               grpc::CallbackServerContext* context)
        : OutStream(host, context),
          host_(host),
          lobby_(lobby),
          udp_(udp),
          log_(log),
          id_(host.next_client_id()),
          join_timer_(host.loop()) {}

    void start() {
        own_self();
        if (!lobby_.enter(self())) {
            turn_away(CloseReason::server_stopping, stopping_status());
            return;
        }
        const std::chrono::milliseconds wait(host_.limits().max_join_wait_ms);
        join_timer_.set(steady_now() + wait, [weak = std::weak_ptr(self())] {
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
        return write(share(packet), packet.size(), packet.whole_bytes);
    }

    void send_datagram(const std::string& bytes) override { datagrams_->send(bytes); }

    void close(const play::Closed& closed) override {
        const grpc::Status status(static_cast<grpc::StatusCode>(closed.code), closed.message);
        if (end(status, share(make_packet({closed}))) && !status.ok()) {
            log_.write(LogLevel::info,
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
        Result<play::Request> request = decode(incoming_);
        incoming_.Clear();
        if (!request.ok()) {
            leave(CloseReason::bad_request, request.status());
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

    void join(play::Request request) {
        if (!request.join) {
            turn_away(CloseReason::bad_request,
                      {Code::invalid_argument, "join", "is required in the first request"});
            return;
        }
        const auto world = find_world(host_, request.join->world_id);
        if (!world.ok()) {
            const bool stopping = world.status().code == Code::unavailable;
            turn_away(stopping ? CloseReason::server_stopping : CloseReason::refused,
                      world.status().within("join"));
            return;
        }
        world_ = *world;
        log_.write(LogLevel::debug,
                   "client " + std::to_string(id_) + " joins world " + world_->id());
        if (udp_ != nullptr && request.join->wants_datagrams) {
            datagrams_ =
                udp_->connect([weak = std::weak_ptr(self()),
                               weak_world = std::weak_ptr(world_)](std::string_view bytes) {
                    const auto stream = weak.lock();
                    if (const auto hosted = weak_world.lock(); hosted && stream) {
                        stream->take_datagram(*hosted, bytes);
                    }
                });
        }
        world_->admit(id_, std::move(request), self(),
                      datagrams_ ? std::optional(datagrams_->offer()) : std::nullopt);
        read_next();
    }

    /// Nothing can hold a datagram back at its sender, so one too many is lost.
    void take_datagram(HostedWorld& world, std::string_view bytes) {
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
    }

    Host& host_;
    Lobby& lobby_;
    UdpPort* udp_;
    const Log& log_;
    const ClientId id_;
    Timer join_timer_;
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
    PlayService(Host& host, Lobby& lobby, UdpPort* udp, const Log& log)
        : host_(host), lobby_(lobby), udp_(udp), log_(log) {}

    RawReactor* Play(grpc::CallbackServerContext* context) override {
        const auto stream = std::make_shared<PlayStream>(host_, lobby_, udp_, log_, context);
        stream->start();
        return stream.get();
    }

private:
    Host& host_;
    Lobby& lobby_;
    UdpPort* udp_;
    const Log& log_;
};

}  // namespace

std::unique_ptr<grpc::Service> make_play_service(Host& host, Lobby& lobby, UdpPort* udp,
                                                 const Log& log) {
    return std::make_unique<PlayService>(host, lobby, udp, log);
}

}  // namespace isostep::service
