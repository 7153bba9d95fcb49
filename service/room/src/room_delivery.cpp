// The part of Room that chooses between the stream and datagrams, and answers pings.
#include <algorithm>
#include <utility>

#include "isostep/room/room.hpp"

namespace isostep::service {
namespace {

using namespace std::chrono_literals;

/// A datagram has the newest frame and the one before. Older ones follow while all of them come to
/// less than this.
constexpr double frame_bytes_per_s = 24'000;
constexpr Tick least_frames_per_datagram = 2;
/// Frames that stay unacknowledged for so long go on the stream.
constexpr std::uint64_t max_unacknowledged_ms = 1000;
/// Nothing is sent to an address that has been silent for longer.
constexpr Duration max_datagram_silence = 1s;
/// A client asks for a gap until it is filled, so most of its requests cross the answer.
constexpr Duration time_between_gaps = 60ms;

std::int64_t microseconds_in(Duration duration) {
    return std::chrono::duration_cast<std::chrono::microseconds>(duration).count();
}

}  // namespace

void Room::send(const Guest& guest, Packet packet) {
    output_.deliveries.push_back({guest.id, std::move(packet)});
}

void Room::show(Guest& guest, Tick tick, Packet packet) {
    if (guest.delay_ticks == 0) {
        send(guest, std::move(packet));
        return;
    }
    guest.delayed_bytes += packet.size();
    guest.delayed.emplace_back(tick + guest.delay_ticks, std::move(packet));
}

// All of it may go at once, which must not count as a backlog.
void Room::release_delayed(Guest& guest, Tick until) {
    const std::size_t whole_bytes = guest.delayed_bytes;
    for (; !guest.delayed.empty() && guest.delayed.front().first <= until;
         guest.delayed.pop_front()) {
        Packet& packet = guest.delayed.front().second;
        guest.delayed_bytes -= packet.size();
        packet.whole_bytes = until > audit_.last_tick() ? std::max(packet.whole_bytes, whole_bytes)
                                                        : packet.whole_bytes;
        send(guest, std::move(packet));
    }
}

bool Room::uses_udp(const Guest& guest) const {
    return guest.datagrams && guest.datagrams->wanted && clock_.running() && !finished() &&
           now_ - guest.datagrams->heard_at <= max_datagram_silence;
}

// A real-time clock answers with its next tick, so that a client gets one packet a tick. A strict
// one may be waiting for an input that the client will give only once it has a frame that was lost.
void Room::take_ping(Guest& guest, const play::Ping& ping, Time now, play::Path path) {
    const bool by_datagram = path == play::Path::datagram;
    if (ping.round_trip_us != 0) {
        guest.round_trip_us = ping.round_trip_us;
    }
    if (guest.datagrams && ping.sent_us >= guest.datagrams->newest_ping_us) {
        guest.datagrams->newest_ping_us = ping.sent_us;
        guest.datagrams->wanted = ping.use_datagrams;
    }
    std::optional<Guest::HeardPing>& heard =
        by_datagram ? guest.datagrams->ping : guest.stream_ping;
    // Of several, the one that took longest tells the client most.
    const auto delay = [](const Guest::HeardPing& each) {
        return static_cast<double>(microseconds_in(each.arrived)) -
               static_cast<double>(each.sent_us);
    };
    if (const Guest::HeardPing latest{ping.sent_us, now}; !heard || delay(latest) > delay(*heard)) {
        heard = latest;
    }
    if (by_datagram) {
        guest.datagrams->heard_at = now;
    }
    const bool tick_is_coming =
        clock_.running() &&
        (clock_.options().kind == Clock::real_time ||
         (by_datagram && now_ - guest.datagrams->sent_at < 2 * clock_.period()));
    if (!tick_is_coming) {
        if (guest.replica) {
            send_frames(guest);
        }
        answer_pings(guest);
    }
}

void Room::take_receipt(Guest& guest, const play::Receipt& receipt) {
    if (receipt.epoch != audit_.epoch() || receipt.snapshot_number != guest.snapshot_number ||
        receipt.tick > audit_.last_tick()) {
        return;
    }
    if (guest.thin) {
        guest.thin->deltas.acknowledge(receipt.tick);
        for (Tick k = 0; k < 32 && k < receipt.tick; ++k) {
            if (((receipt.earlier_ticks >> k) & 1U) != 0) {
                guest.thin->deltas.acknowledge(receipt.tick - 1 - k);
            }
        }
    } else if (!guest.is_loading()) {
        guest.replica->held_tick = std::max(guest.replica->held_tick, receipt.tick);
        fill_gap(guest, std::min(receipt.wanted_tick, audit_.last_tick()));
    }
}

Packet Room::pong_for(std::optional<Guest::HeardPing>& ping) const {
    const auto [sent_us, arrived] = *std::exchange(ping, std::nullopt);
    play::Pong pong{sent_us, static_cast<std::uint64_t>(microseconds_in(now_ - arrived))};
    if (clock_.running()) {
        pong.open_tick = open_tick();
        pong.due_in_us = microseconds_in(clock_.tick_deadline() - arrived);
    }
    return make_packet({pong});
}

play::DatagramWriter Room::begin_datagram(Guest& guest) {
    play::DatagramWriter datagram(guest.datagrams->count + 1, guest.snapshot_number);
    if (guest.datagrams->ping) {
        datagram.add(*pong_for(guest.datagrams->ping).bytes);
    }
    return datagram;
}

void Room::send(Guest& guest, const play::DatagramWriter& datagram) {
    ++guest.datagrams->count;
    guest.datagrams->sent_at = now_;
    output_.deliveries.push_back({guest.id, DatagramBytes{datagram.bytes()}});
}

void Room::answer_pings(Guest& guest) {
    if (guest.stream_ping) {
        send(guest, pong_for(guest.stream_ping));
    }
    if (guest.datagrams && guest.datagrams->ping) {
        send(guest, begin_datagram(guest));
    }
}

void Room::send_frames(Guest& guest) {
    const Guest::Replica& replica = *guest.replica;
    const Tick last = audit_.last_tick();
    if (replica.loading || replica.held_tick == last) {
        return;
    }
    if (!uses_udp(guest) || last - replica.held_tick > ticks_in(max_unacknowledged_ms) ||
        frames_.at(replica.held_tick + 1) == nullptr) {
        stream_frames(guest);
        return;
    }
    play::DatagramWriter datagram = begin_datagram(guest);
    double& credit = guest.datagrams->credit;
    const double each_tick = frame_bytes_per_s / world_.settings().tick_rate;
    credit = std::clamp(credit + each_tick, 0.0, 2 * each_tick);
    Tick tick = last;
    for (; tick > replica.held_tick; --tick) {
        const std::string& frame = *frames_.at(tick)->for_replica(replica.runs_rules).bytes;
        const bool affordable =
            last - tick < least_frames_per_datagram ||
            static_cast<double>(datagram.bytes().size() + frame.size()) <= credit;
        if (!affordable || !datagram.add(frame)) {
            break;
        }
    }
    credit -= static_cast<double>(datagram.bytes().size());
    send(guest, datagram);
    if (tick == last) {
        stream_frames(guest);
    }
}

void Room::stream_frames(Guest& guest) {
    Guest::Replica& replica = *guest.replica;
    while (!replica.loading && replica.held_tick < audit_.last_tick()) {
        if (const SealedFrame* frame = frames_.at(replica.held_tick + 1)) {
            show(guest, ++replica.held_tick, frame->for_replica(replica.runs_rules));
        } else {
            load(guest);
        }
    }
}

void Room::fill_gap(Guest& guest, Tick wanted_tick) {
    std::optional<Time>& filled_at = guest.datagrams->gap_filled_at;
    if (wanted_tick <= guest.replica->held_tick ||
        (filled_at && now_ - *filled_at < time_between_gaps)) {
        return;
    }
    filled_at = now_;
    play::DatagramWriter datagram = begin_datagram(guest);
    bool fits = uses_udp(guest);
    for (Tick tick = guest.replica->held_tick + 1; fits && tick <= wanted_tick; ++tick) {
        const SealedFrame* frame = frames_.at(tick);
        fits =
            frame != nullptr && datagram.add(*frame->for_replica(guest.replica->runs_rules).bytes);
    }
    fits ? send(guest, datagram) : stream_frames(guest);
}

}  // namespace isostep::service
