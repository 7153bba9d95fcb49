// A room's clock and its tick. room.hpp lists the other parts.
#include "isostep/room/room.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace isostep::service {
namespace {

using std::chrono::milliseconds;

/// About what it takes in memory.
std::size_t size_of(const TickRecord& record) {
    std::size_t size = sizeof(record) + record.frame.size() + record.events.size() * sizeof(Event) +
                       record.batches.size() * sizeof(BatchOutcome);
    for (const GameEvent& event : record.game_events) {
        size += sizeof(event) + event.data.size();
    }
    return size;
}

/// With ids in place of the names of assets, as frames will have them.
std::string encode_script(const Scene& scene, const Script& script) {
    Scene resolved{.script = std::vector<ScriptEntry>(scene.script.size())};
    for (std::size_t i = 0; i < scene.script.size(); ++i) {
        Frame frame{.tick = scene.script[i].tick};
        const bool is_done = resolved.script[i].tick != 0;
        std::size_t batch = 0;
        for (const std::size_t entry :
             is_done ? std::vector<std::size_t>() : script.add_to(frame)) {
            resolved.script[entry] = {frame.tick, std::move(frame.batches[batch++].commands)};
        }
    }
    return encode_scene(resolved);
}

}  // namespace

Result<RoomSetup> RoomSetup::from_scene(const Scene& scene, const Execution& execution,
                                        const ClockOptions& clock) {
    Result<World> world = World::create(scene, execution);
    if (!world.ok()) {
        return world.status();
    }
    const auto script =
        std::make_shared<CheckedScript>(CheckedScript{Script(scene), world->assets()});
    script->encoded = encode_script(scene, script->script);
    return RoomSetup{*std::move(world), script, clock};
}

Room::Room(RoomSetup setup, const ServiceLimits& limits, Time now)
    : limits_(limits),
      match_(setup.match),
      world_(std::move(setup.world)),
      script_(std::move(setup.script)),
      clock_(setup.clock, world_.settings().tick_rate, milliseconds(limits.max_lag_ms), now),
      now_(now),
      awaits_players_(match_.wait_for_players),
      audit_(limits, world_.tick(), world_.hash()),
      journal_(limits),
      desk_(limits, now),
      batches_(limits),
      messages_(limits),
      shelf_(limits.max_held_asset_bytes),
      frames_(limits.max_history_ticks, limits.max_history_bytes),
      records_(limits.max_history_ticks, limits.max_history_bytes),
      captures_(match_.query_history_ticks, 0) {
    if (setup.comeback) {
        come_back(*std::move(setup.comeback));
    }
    journal_.start(capture());
    if (clock_.running() && (awaits_players_ || finished())) {
        clock_.pause();
        static_cast<void>(resume(now));
    }
}

void Room::come_back(Comeback comeback) {
    const Standing& standing = comeback.standing;
    audit_.come_back(comeback.epoch, comeback.hashes);
    awaits_players_ = standing.awaits_players;
    standing.paused ? clock_.pause() : clock_.resume(now_);
    seating_.come_back(standing);
    messages_.come_back(standing);
    for (CheckedBatch& batch : comeback.batches) {
        batches_.admit(std::move(batch));
    }
}

Standing Room::standing() const {
    Standing standing{clock_.paused() && !waiting(), awaits_players_};
    seating_.describe(standing);
    messages_.describe(standing);
    return standing;
}

WorldState Room::state() const {
    if (finished() || waiting()) {
        return finished() ? WorldState::finished : WorldState::waiting;
    }
    if (clock_.options().kind == Clock::manual) {
        return WorldState::manual;
    }
    return clock_.paused() ? WorldState::paused : WorldState::running;
}

std::optional<Time> Room::deadline() const { return waiting() ? start_by_ : clock_.deadline(); }

bool Room::poll(Time now) {
    now_ = std::max(now_, now);
    if (waiting() && (now >= *start_by_ || seating_.all_ready(world_.seats()))) {
        static_cast<void>(resume(now));
    }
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
        watch_guests();
    }
    return verdict.due;
}

Result<TickRecord> Room::seal(std::vector<CheckedBatch> step_batches,
                              const std::map<SeatId, Input>& step_inputs) {
    Frame frame{.tick = open_tick()};
    const auto repeat_ticks =
        clock_.running() ? std::optional(ticks_in(match_.input_repeat_ms)) : std::nullopt;
    seating_.fill(frame, world_.seats(), step_inputs,
                  {repeat_ticks, ticks_in(match_.resume_grace_ms)});
    const std::map<SeatId, std::uint64_t> sealed_messages = messages_.fill(frame);
    TickRecord record{.tick = frame.tick};
    BatchAssets assets;
    record.batches = batches_.fill(frame, assets, script_->script, std::move(step_batches));

    if (match_.query_history_ticks > 0) {
        captures_.append(audit_.last_tick(), capture(), 0);
    }
    capture_.reset();
    Result<TickResult> result = world_.advance(frame);
    if (!result.ok()) {
        return result.status();
    }
    record_tick(frame, *std::move(result), record);
    shelf_.add(assets.named, moment());

    announce(frame, record);
    for (const auto& [seat, sequence] : sealed_messages) {
        if (const ClientId id = seating_.client_in(seat); id != 0) {
            send(guests_.at(id), make_packet({play::MessagesSealed{sequence}}));
        }
    }
    if (finished()) {
        conclude();
    }
    drop_unseated_players();
    drop_overtaken_guests();
    release_assets();
    return record;
}

/// Completes the record and the frame, and adds the tick to the histories.
void Room::record_tick(Frame& frame, TickResult result, TickRecord& record) {
    for (std::size_t i = 0; i < result.batches.size(); ++i) {
        record.batches[i].result = std::move(result.batches[i]);
    }
    record.events = std::move(result.events);
    record.game_events = std::move(result.game_events);
    record.hash = world_.hash();
    audit_.append(record.hash);

    const auto encode = [&] {
        record.frame = encode_frame(frame);
        return make_packet(
            {play::TickFrame{audit_.epoch(), record.tick, record.frame, record.hash}});
    };
    SealedFrame sealed{.bare = encode(), .names_assets = !assets_named_by(frame).empty()};
    frame.rule_commands = std::move(result.rule_commands);
    sealed.with_rule_commands = frame.rule_commands ? encode() : sealed.bare;
    record.asset_ids = assets_named_by(frame);
    for (const SeatInput& input : frame.inputs) {
        record.late_inputs += input.missing && seating_.client_in(input.seat_id) != 0 ? 1 : 0;
    }
    feed_.add_frame(sealed);
    frames_.append(record.tick, sealed, sealed.size_bytes());
    records_.append(record.tick, record, size_of(record));
    if (journal_.append(record.frame, record.hash)) {
        journal_.turn_page(capture());
    }
}

RoomOutput Room::take_output() {
    take_audit_output();
    output_.snapshot_order = feed_.take_order();
    return std::exchange(output_, {});
}

// What only thin clients need is worked out once, and only if there is one.
void Room::announce(const Frame& frame, const TickRecord& record) {
    thin_news_.exact_states.clear();
    thin_news_.full_states = 0;
    const bool any_thin = std::any_of(guests_.begin(), guests_.end(), [](const auto& each) {
        return each.second.thin.has_value();
    });
    const std::vector<Packet> notices = any_thin ? refresh_thin_news() : std::vector<Packet>();
    const bool edited = any_thin && edits_bodies(frame, record.events);
    for (auto& [id, guest] : guests_) {
        guest.requests.earn(requests_per_tick, max_saved_requests);
        if (guest.replica) {
            send_frames(guest);
        } else {
            for (const Packet& notice : notices) {
                show(guest, record.tick, notice);
            }
            send_state(guest, frame, record, edited);
        }
        answer_pings(guest);
        release_delayed(guest, record.tick);
    }
}

// Once the clock has stopped, no later datagram would make up for one that was lost.
void Room::announce(const play::ClockNotice& notice) {
    const Packet packet = make_packet({notice});
    for (auto& [id, guest] : guests_) {
        if (notice.paused && guest.replica) {
            stream_frames(guest);
        } else if (notice.paused && !guest.view.exact && !guest.thin->deltas.is_settled()) {
            send_first_state(guest);
        }
        send(guest, packet);
    }
}

void Room::conclude() {
    clock_.pause();
    start_by_.reset();
    final_seats_ = seats();
    for (auto& [id, guest] : guests_) {
        release_delayed(guest, std::numeric_limits<Tick>::max());
    }
    drop_all(play::CloseReason::finished, {});
    for (const SeatInfo& seat : *final_seats_) {
        if (seat.presence == Presence::dropped) {
            seating_.release(seat.seat_id);
        }
    }
}

}  // namespace isostep::service
