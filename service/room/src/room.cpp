#include "isostep/room/room.hpp"

#include <utility>

#include "isostep/room/over_limit.hpp"

namespace isostep::service {
namespace {

using std::chrono::milliseconds;

}  // namespace

Result<RoomSetup> RoomSetup::from_scene(const Scene& scene, const Execution& execution,
                                        const ClockOptions& clock) {
    Result<World> world = World::create(scene, execution);
    if (!world.ok()) {
        return world.status();
    }
    auto script =
        std::make_shared<const CheckedScript>(CheckedScript{Script(scene), world->assets()});
    return RoomSetup{*std::move(world), std::move(script), clock};
}

Room::Room(RoomSetup setup, const ServiceLimits& limits, Time now)
    : limits_(limits),
      world_(std::move(setup.world)),
      script_(std::move(setup.script)),
      clock_(setup.clock, world_.settings().tick_rate, milliseconds(limits.max_lag_ms), now),
      audit_(limits, world_.tick(), world_.hash()),
      batches_(limits),
      shelf_(limits.max_held_asset_bytes) {}

Result<std::uint32_t> Room::queue(CheckedBatch batch) { return batches_.push(std::move(batch)); }

void Room::pause() {
    if (clock_.running()) {
        clock_.pause();
        announce(play::ClockNotice{.tick = audit_.last_tick(), .paused = true});
    }
}

Status Room::resume(Time now) {
    if (clock_.options().kind == Clock::manual) {
        return {Code::failed_precondition, "world_id",
                "the world's clock is manual, so it moves only when stepped"};
    }
    if (clock_.paused()) {
        clock_.resume(now);
        announce(play::ClockNotice{.tick = audit_.last_tick(), .paused = false});
    }
    return {};
}

void Room::reset(World world) {
    world_ = std::move(world);
    capture_.reset();
    audit_.start_epoch(world_.tick(), world_.hash());
    batches_.clear();
    feed_.abandon();
    drop_unseated_players();
    seating_.start_epoch();

    Packet state;
    for (auto& [id, client] : clients_) {
        client.input_tick = 0;
        client.report_tick.reset();
        if (client.kind == play::ClientKind::replica) {
            load(client);
        } else {
            state = state.bytes ? state : state_packet();
            send(id, state);
        }
    }
}

Capture Room::capture() {
    if (!capture_) {
        auto save = std::make_shared<Save>();
        world_.save(*save);
        capture_ = {audit_.epoch(), audit_.last_tick(), audit_.last_hash(), std::move(save)};
    }
    return *capture_;
}

bool Room::poll(Time now) {
    const bool strict = clock_.options().kind == Clock::strict;
    const TickClock::Verdict verdict = clock_.poll(now, !strict || awaited_players().empty());
    if (verdict.slip > Duration::zero()) {
        const auto slipped_ms = std::chrono::ceil<milliseconds>(verdict.slip).count();
        announce(play::ClockNotice{.tick = audit_.last_tick(),
                                   .slipped_ms = static_cast<std::uint64_t>(slipped_ms)});
    }
    if (verdict.timed_out) {
        drop_silent_players();
    }
    if (verdict.due) {
        drop_idle_clients();
    }
    return verdict.due;
}

Result<TickRecord> Room::seal(std::vector<CheckedBatch> step_batches,
                              const std::map<SeatId, Input>& step_inputs) {
    Frame frame{.tick = open_tick()};
    seating_.fill(frame, world_.seats(), step_inputs);
    TickRecord record{.tick = frame.tick};
    BatchAssets assets;
    record.batches = batches_.fill(frame, assets, script_->script, std::move(step_batches));

    capture_.reset();
    Result<TickResult> result = world_.advance(frame);
    if (!result.ok()) {
        return result.status();
    }
    for (std::size_t i = 0; i < result->batches.size(); ++i) {
        record.batches[i].result = std::move(result->batches[i]);
    }
    record.events = std::move(result->events);
    record.hash = world_.hash();
    record.frame = encode_frame(frame);
    audit_.append(record.hash);
    shelf_.add(assets.named, moment());

    announce(record);
    drop_unseated_players();
    drop_overtaken_loaders();
    release_assets();
    return record;
}

RoomOutput Room::take_output() {
    output_.snapshot_order = feed_.take_order();
    return std::exchange(output_, {});
}

// Each form of the tick is encoded once, and only if someone takes it.
void Room::announce(const TickRecord& record) {
    Packet frame;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Packet> states;
    const auto frame_packet = [&]() -> const Packet& {
        if (!frame.bytes) {
            frame = make_packet(
                {play::TickFrame{audit_.epoch(), record.tick, record.frame, record.hash}});
        }
        return frame;
    };
    if (feed_.transfer()) {
        feed_.add_frame(frame_packet());
    }
    for (auto& [id, client] : clients_) {
        client.requests.earn(requests_per_tick, max_saved_requests);
        if (client.kind == play::ClientKind::thin) {
            Packet& state = states[{client.events.kinds, client.events.max_events}];
            state = state.bytes ? state : state_packet(record.events, client.events);
            send(id, state);
        } else if (!client.loading) {
            send(id, frame_packet());
        }
    }
}

void Room::announce(const play::ClockNotice& notice) {
    const Packet packet = make_packet({notice});
    for (const auto& [id, client] : clients_) {
        send(id, packet);
    }
}

std::vector<ClientId> Room::awaited_players() const {
    std::vector<ClientId> awaited = seating_.awaited(open_tick());
    std::erase_if(awaited, [this](ClientId id) { return clients_.at(id).excused; });
    return awaited;
}

// Otherwise one hung client would hold a strict world to one tick for each timeout, for good.
void Room::drop_silent_players() {
    for (const ClientId id : awaited_players()) {
        Client& client = clients_.at(id);
        if (client.assets.busy()) {
            client.excused = true;
            continue;
        }
        client.silence += clock_.options().strict_timeout;
        if (!client.loading && client.silence >= milliseconds(limits_.max_stall_ms)) {
            drop(id, play::CloseReason::too_slow,
                 over_limit("", "the player sent no input while the strict clock waited",
                            "max_stall_ms", limits_.max_stall_ms));
        }
    }
}

// Frames are small, so the transport's buffers would hide for many minutes that nobody reads them.
void Room::drop_idle_clients() {
    for (auto next = clients_.begin(); next != clients_.end();) {
        auto& [id, client] = *next++;
        if (const Status status = count_idle_tick(client); !status.ok()) {
            drop(id, play::CloseReason::too_slow, status);
        }
    }
}

Status Room::count_idle_tick(Client& client) const {
    const auto ticks_in = [this](std::uint64_t ms) {
        return ms * world_.settings().tick_rate / 1000;
    };
    if (client.assets.busy()) {
        if (++client.fetching_ticks > ticks_in(limits_.max_asset_wait_ms)) {
            return over_limit("", "the client acknowledged none of the assets that it was sent",
                              "max_asset_wait_ms", limits_.max_asset_wait_ms);
        }
        return {};
    }
    const bool should_speak = clock_.options().kind == Clock::real_time && !client.loading &&
                              (client.seat != 0 || client.report_tick);
    if (should_speak && ++client.idle_ticks > ticks_in(limits_.max_idle_ms)) {
        return over_limit("", "the client sent no input or hash report for a new tick",
                          "max_idle_ms", limits_.max_idle_ms);
    }
    return {};
}

void Room::drop_unseated_players() {
    for (const ClientId id : seating_.unseated(world_.seats())) {
        drop(id, play::CloseReason::seat_destroyed,
             {Code::not_found, "",
              "seat " + std::to_string(clients_.at(id).seat) + " no longer exists"});
    }
}

void Room::drop_overtaken_loaders() {
    if (!feed_.transfer() || feed_.transfer()->frame_bytes <= limits_.max_backlog_bytes) {
        return;
    }
    feed_.abandon();
    for (auto next = clients_.begin(); next != clients_.end();) {
        const auto& [id, client] = *next++;
        if (client.loading) {
            drop(id, play::CloseReason::too_slow,
                 over_limit("", "too many frames were sealed before the snapshot was ready",
                            "max_backlog_bytes", limits_.max_backlog_bytes));
        }
    }
}

Packet Room::state_packet(const std::vector<Event>& events, const EventFilter& filter) const {
    play::TickState state{audit_.epoch(), audit_.last_tick(), audit_.last_hash(), world_.bodies()};
    EventReport report;
    report.add(state.tick, events, filter);
    if (!report.ticks.empty()) {
        state.events = std::move(report.ticks.front().events);
    }
    state.omitted_events = report.omitted;
    return make_packet({std::move(state)});
}

}  // namespace isostep::service
