// GetSnapshot and WatchWorld.
#include <algorithm>

#include "out_stream.hpp"
#include "world_calls.hpp"
#include "world_messages.hpp"

namespace isostep::service {
namespace {

constexpr std::size_t max_piece_bytes = std::size_t{1} << 20U;

template <class Message>
using WriteStream = OutStream<grpc::ServerWriteReactor<Message>, Message>;

class SnapshotStream final : public WriteStream<v1::GetSnapshotResponse> {
public:
    SnapshotStream(Host& host, grpc::CallbackServerContext* context)
        : OutStream(host, context), host_(host) {}

    void start(const v1::GetSnapshotRequest& request) {
        own_self();
        const auto self = std::static_pointer_cast<SnapshotStream>(shared_from_this());
        const auto fail = [self](const Status& status) { self->end(to_grpc(status)); };
        const auto world = find_world(host_, request.world_id());
        if (!world.ok()) {
            fail(world.status());
            return;
        }
        (*world)->copy(Reply<WorldCopy>([self, fail](const Result<WorldCopy>& copy) {
            if (copy.ok()) {
                self->host_.run([self, capture = copy->capture] { return self->send(capture); },
                                fail);
            } else {
                fail(copy.status());
            }
        }));
    }

private:
    Status send(const Capture& capture) {
        const std::string bytes = capture.save->snapshot();
        for (std::size_t start = 0; start < bytes.size(); start += max_piece_bytes) {
            v1::GetSnapshotResponse piece;
            piece.set_tick(capture.tick);
            piece.set_hash(to_hex(capture.hash));
            piece.set_epoch(capture.epoch);
            piece.set_size_bytes(bytes.size());
            piece.set_data(bytes.substr(start, max_piece_bytes));
            const std::size_t size = piece.data().size();
            if (Status status = write(std::move(piece), size, bytes.size()); !status.ok()) {
                return status;
            }
        }
        end(grpc::Status::OK);
        return {};
    }

    void on_done() override {}

    Host& host_;
};

class WatchStream final : public WriteStream<v1::WatchWorldResponse>, public Watcher {
public:
    WatchStream(Host& host, grpc::CallbackServerContext* context) : OutStream(host, context) {}

    void start(const Host& host, const v1::WatchWorldRequest& request) {
        own_self();
        const auto world = find_world(host, request.world_id());
        Result<BodySelection> bodies = read_selection(request.bodies());
        if (!world.ok() || !bodies.ok()) {
            close(world.ok() ? bodies.status() : world.status());
            return;
        }
        world_ = *world;
        bodies_ = *std::move(bodies);
        interval_ticks_ = std::max(request.interval_ticks(), 1U);
        include_frames_ = request.include_frames();
        (*world)->watch(self());
    }

    Status observe(const WorldSummary& summary, const World& world,
                   const TickRecord* tick) override {
        if (tick && tick->tick % interval_ticks_ != 0) {
            return {};
        }
        v1::WatchWorldResponse message;
        service::write(summary, *message.mutable_world());
        if (const auto bodies = select_bodies(world, bodies_); !bodies.empty()) {
            service::write(bodies, *message.mutable_bodies());
        }
        if (tick) {
            for (const BatchOutcome& outcome : tick->batches) {
                service::write(outcome, *message.add_batch_results());
            }
            if (include_frames_) {
                message.set_frame(tick->frame);
            }
        }
        const std::size_t size = message.SpaceUsedLong();
        return write(std::move(message), size);
    }

    void close(const Status& status) override { end(to_grpc(status)); }

private:
    std::shared_ptr<WatchStream> self() {
        return std::static_pointer_cast<WatchStream>(shared_from_this());
    }

    void on_done() override {
        if (const auto world = world_.lock()) {
            world->unwatch(self());
        }
    }

    std::weak_ptr<HostedWorld> world_;
    BodySelection bodies_;
    std::uint32_t interval_ticks_ = 1;
    bool include_frames_ = false;
};

}  // namespace

grpc::ServerWriteReactor<v1::GetSnapshotResponse>* start_snapshot(
    Host& host, grpc::CallbackServerContext* context, const v1::GetSnapshotRequest& request) {
    const auto stream = std::make_shared<SnapshotStream>(host, context);
    stream->start(request);
    return stream.get();
}

grpc::ServerWriteReactor<v1::WatchWorldResponse>* start_watch(
    Host& host, grpc::CallbackServerContext* context, const v1::WatchWorldRequest& request) {
    const auto stream = std::make_shared<WatchStream>(host, context);
    stream->start(host, request);
    return stream.get();
}

}  // namespace isostep::service
