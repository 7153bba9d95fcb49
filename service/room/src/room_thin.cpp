// The part of Room that tells thin clients of the world.
#include <algorithm>
#include <utility>

#include "isostep/room/room.hpp"

namespace isostep::service {
namespace {

constexpr std::size_t max_full_state_bytes = std::size_t{1} << 20U;
/// Each may take milliseconds, so a crowd that joins at once gets them over several ticks.
constexpr std::uint32_t max_full_states_per_tick = 2;
/// The most that a delta has beside its bodies.
constexpr std::size_t delta_head_bytes = 40;
/// What a packet has beside its messages: IP, UDP, the seal and a pong.
constexpr double packet_head_bytes = 90;
/// About what an event takes on the wire.
constexpr double event_bytes = 16;
constexpr double hit_bytes = 64;

Packet seats_packet(const World& world) {
    play::SeatsNotice notice;
    for (const SeatState& seat : world.seats()) {
        notice.seats.push_back({.id = seat.id,
                                .body_id = seat.body_id,
                                .occupied = seat.occupied,
                                .player_id = seat.player_id,
                                .data = seat.data,
                                .reserved = seat.reserved,
                                .dropped = seat.dropped});
    }
    return make_packet({std::move(notice)});
}

DeltaFeed::Area area_of(const Guest& guest, const World& world) {
    const SeatState* seat = world.seat(guest.seat);
    DeltaFeed::Area area{guest.view.center, guest.view.radius, seat ? seat->body_id : 0};
    if (const std::optional<BodyState> own = world.body(area.own_body); own && !area.center) {
        area.center = own->position;
    }
    return area;
}

/// Those in view, for up to half of what the budget has left.
void add_events(Guest& guest, const StateTable& table, const std::vector<Event>& events,
                play::TickNews& news) {
    const auto moves_in_view = [&](BodyId id) {
        const auto row = table.rows().find(id);
        return guest.thin->deltas.shows(id) &&
               (row == table.rows().end() || !row->second.is_static);
    };
    const double keep = guest.thin->credit / 2;
    for (const Event& event : events) {
        if (!guest.events.selects(event) ||
            (guest.view.radius > 0 && !moves_in_view(event.body_a) &&
             !moves_in_view(event.body_b))) {
            continue;
        }
        const double bytes = event.kind == EventKind::hit ? hit_bytes : event_bytes;
        if (guest.thin->credit - bytes >= keep && news.events.size() < guest.events.max_events) {
            guest.thin->credit -= bytes;
            news.events.push_back(event);
        } else {
            ++news.omitted_events;
        }
    }
}

}  // namespace

void Room::make_thin(Guest& guest, play::ThinCause cause, const Status& reason) {
    guest.replica.reset();
    guest.thin = Guest::Thin{.reason = reason.message};
    output_.warnings.push_back("client " + std::to_string(guest.id) + " in seat " +
                               std::to_string(guest.seat) +
                               " is now a thin client: " + reason.message);
    show(guest, audit_.last_tick(), make_packet({play::BecameThin{cause, reason.message}}));
    send_first_state(guest);
}

void Room::send_first_state(Guest& guest) {
    // If these have changed since the last thin client was told, there is no other.
    refresh_thin_news();
    show(guest, audit_.last_tick(), make_packet({play::GameNotice{thin_news_.game_data}}));
    show(guest, audit_.last_tick(), thin_news_.seats);
    if (guest.view.exact) {
        Packet& state = thin_news_.exact_states[{0, 0}];
        state = state.bytes ? state : exact_state({}, {});
        show(guest, audit_.last_tick(), state);
        return;
    }
    table_.update(world_, moment(), true);
    guest.thin->deltas = {};
    send_delta(guest);
}

std::vector<Packet> Room::refresh_thin_news() {
    std::vector<Packet> notices;
    if (thin_news_.game_data != world_.game().data) {
        thin_news_.game_data = world_.game().data;
        notices.push_back(make_packet({play::GameNotice{thin_news_.game_data}}));
    }
    if (Packet seats = seats_packet(world_);
        !thin_news_.seats.bytes || *seats.bytes != *thin_news_.seats.bytes) {
        thin_news_.seats = seats;
        notices.push_back(std::move(seats));
    }
    return notices;
}

void Room::send_state(Guest& guest, const Frame& frame, const TickRecord& record, bool edited) {
    play::TickNews news{
        .tick = record.tick, .game_events = record.game_events, .messages = frame.messages};
    if (!guest.view.exact) {
        table_.update(world_, moment(), edited);
        const std::uint32_t bytes_per_s =
            guest.view.bytes_per_s != 0 ? guest.view.bytes_per_s : play::default_view_bytes_per_s;
        const double each_tick = static_cast<double>(bytes_per_s) / world_.settings().tick_rate;
        guest.thin->credit = std::min(guest.thin->credit + each_tick,
                                      std::max(each_tick, double{play::max_datagram_bytes}));
        add_events(guest, table_, record.events, news);
    }
    if (!news.events.empty() || news.omitted_events > 0 || !news.game_events.empty() ||
        !news.messages.empty()) {
        show(guest, record.tick, make_packet({std::move(news)}));
    }
    if (guest.view.exact) {
        Packet& state = thin_news_.exact_states[{guest.events.kinds, guest.events.max_events}];
        state = state.bytes ? state : exact_state(record.events, guest.events);
        show(guest, record.tick, state);
    } else {
        send_delta(guest);
    }
}

// The last delta of a match has no budget either, since none follows to make up for it.
void Room::send_delta(Guest& guest) {
    Guest::Thin& thin = *guest.thin;
    const bool full = thin.deltas.is_new();
    if (full && clock_.running() && !finished() &&
        thin_news_.full_states++ >= max_full_states_per_tick) {
        return;
    }
    std::optional<play::DatagramWriter> datagram;
    auto max_bytes =
        static_cast<std::size_t>(std::max(thin.credit - packet_head_bytes - delta_head_bytes, 0.0));
    if (full || finished()) {
        max_bytes = max_full_state_bytes;
    } else if (max_bytes > 0 && uses_udp(guest)) {
        datagram = begin_datagram(guest);
        max_bytes = std::min(max_bytes, datagram->room() - delta_head_bytes);
    }
    const Tick tick = audit_.last_tick();
    std::vector<play::BodyDelta> bodies =
        thin.deltas.next(table_, area_of(guest, world_), tick, max_bytes, finished());
    if (max_bytes == 0) {
        return;
    }
    const Packet packet = make_packet({play::StateDelta{
        audit_.epoch(), tick, audit_.last_hash(), full ? table_.length_scale() : 0,
        std::move(bodies), full ? ++guest.snapshot_number : 0}});
    thin.credit -= full ? 0 : static_cast<double>(packet.size()) + packet_head_bytes;
    if (datagram && datagram->add(*packet.bytes)) {
        send(guest, *datagram);
        return;
    }
    show(guest, tick, packet);
    // Otherwise a datagram could overtake the delta that it builds on.
    if (full || !guest.datagrams) {
        thin.deltas.acknowledge(tick);
    }
}

Packet Room::exact_state(const std::vector<Event>& events, const EventFilter& filter) const {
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
