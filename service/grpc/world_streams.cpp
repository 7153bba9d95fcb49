// GetSnapshot and WatchWorld.
#include <algorithm>
#include <utility>

#include "out_stream.hpp"
#include "world_calls.hpp"
#include "world_messages.hpp"

namespace isostep::service {
namespace {

class SnapshotStream final : public WriteStream<v1::GetSnapshotResponse> {
public:
    SnapshotStream(Host& host, grpc::CallbackServerContext* context)
        : WriteStream(host, context), host_(host) {}

    void start(const v1::GetSnapshotRequest& request) {
        own_self();
        const auto self = std::static_pointer_cast<SnapshotStream>(shared_from_this());
        const auto fail = [self](const Status& status) { self->end(to_grpc(status)); };
        const auto world = find_world(host_, request.world_id());
        if (!world.ok()) {
            fail(world.status());
            return;
        }
        const auto assets = request.omit_assets() ? SnapshotAssets::named : SnapshotAssets::carried;
        host_.run_on_copy(
            **world, Lane::calls,
            [self, assets](const WorldCopy& copy) { return self->send(copy.capture, assets); },
            fail);
    }

private:
    Status send(const Capture& capture, SnapshotAssets assets) {
        v1::GetSnapshotResponse head;
        head.set_tick(capture.tick);
        head.set_hash(to_hex(capture.hash));
        head.set_epoch(capture.epoch);
        return end_with_pieces(capture.save->snapshot(assets), head);
    }

    void on_done() override {}

    Host& host_;
};

class WatchStream final : public WriteStream<v1::WatchWorldResponse>, public Watcher {
public:
    WatchStream(Host& host, grpc::CallbackServerContext* context) : WriteStream(host, context) {}

    void start(const Host& host, const v1::WatchWorldRequest& request) {
        own_self();
        const auto world = find_world(host, request.world_id());
        if (const Status status = world.ok() ? read(request) : world.status(); !status.ok()) {
            close(status);
            return;
        }
        world_ = *world;
        (*world)->watch(self(), {request.from_epoch(), request.from_tick()});
    }

    Status observe(const WorldSummary& summary, const World& world,
                   const TickRecord* tick) override {
        if (summary.epoch != last_seen_.epoch) {
            if (Status status = send_unsent_events(); !status.ok()) {
                return status;
            }
        }
        last_seen_ = summary;
        v1::WatchWorldResponse message;
        if (tick && !describe(*tick, message)) {
            return {};
        }
        if (tick && include_profile_) {
            service::write(world.profile(), *message.mutable_profile());
        }
        write_parts(select_parts(world, parts_), message);
        return send(std::move(message));
    }

    Status recall(const WorldSummary& summary, const TickRecord& tick) override {
        last_seen_ = summary;
        v1::WatchWorldResponse message;
        return describe(tick, message) ? send(std::move(message)) : Status{};
    }

    void close(const Status& status) override {
        const Status sent = send_unsent_events();
        end(to_grpc(sent.ok() ? status : sent));
    }

private:
    Status read(const v1::WatchWorldRequest& request) {
        Result<PartSelection> parts = read_parts(request.bodies(), request.joints());
        const Result<EventFilter> events = read_events(request.events());
        if (!parts.ok() || !events.ok()) {
            return parts.ok() ? events.status() : parts.status();
        }
        parts_ = *std::move(parts);
        events_ = *events;
        interval_ticks_ = std::max(request.interval_ticks(), 1U);
        include_frames_ = request.include_frames();
        include_profile_ = request.include_profile();
        return {};
    }

    /// Returns whether the tick is to be reported. The last of a match always is.
    bool describe(const TickRecord& tick, v1::WatchWorldResponse& out) {
        unsent_.add(tick.tick, tick.events, events_, tick.game_events);
        if (tick.tick % interval_ticks_ != 0 && last_seen_.state != WorldState::finished) {
            return false;
        }
        for (const BatchOutcome& outcome : tick.batches) {
            service::write(outcome, *out.add_batch_results());
        }
        if (include_frames_) {
            out.set_frame(tick.frame);
        }
        return true;
    }

    /// Adds the summary and the unsent events.
    Status send(v1::WatchWorldResponse message) {
        service::write(last_seen_, *message.mutable_world());
        write_events(std::exchange(unsent_, {}), message);
        const std::size_t size = message.SpaceUsedLong();
        return write(std::move(message), size);
    }

    Status send_unsent_events() { return unsent_.ticks.empty() ? Status{} : send({}); }

    std::shared_ptr<WatchStream> self() {
        return std::static_pointer_cast<WatchStream>(shared_from_this());
    }

    void on_done() override {
        if (const auto world = world_.lock()) {
            world->unwatch(self());
        }
    }

    std::weak_ptr<HostedWorld> world_;
    PartSelection parts_;
    EventFilter events_;
    std::uint32_t interval_ticks_ = 1;
    bool include_frames_ = false;
    bool include_profile_ = false;

    WorldSummary last_seen_;
    /// Of the ticks since the last message.
    EventReport unsent_;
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
