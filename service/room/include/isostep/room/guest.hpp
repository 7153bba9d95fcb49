// What a room keeps about one connected client.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "isostep/allowance.hpp"
#include "isostep/room/asset_feed.hpp"
#include "isostep/room/delta_feed.hpp"
#include "isostep/room/time.hpp"

namespace isostep::service {

struct Guest {
    struct HeardPing {
        std::uint64_t sent_us;
        Time arrived;
    };

    /// Only for a client that was offered them.
    struct Datagrams {
        /// As the newest ping says.
        bool wanted = false;
        std::uint64_t newest_ping_us = 0;
        std::optional<HeardPing> ping{};
        Time heard_at{};
        Time sent_at{};
        std::uint64_t count = 0;
        /// What it may yet spend on repeating frames, bytes.
        double credit = 0;
        /// When it was last sent the frames of a gap.
        std::optional<Time> gap_filled_at{};
    };

    struct Replica {
        bool runs_rules = false;
        bool accepts_zstd = false;
        bool may_become_thin = false;
        Allowance reloads;
        Allowance desyncs;
        /// It has every frame up to this, or will from the stream.
        Tick held_tick = 0;
        /// The latest tick of this epoch that it has reported.
        std::optional<Tick> report_tick{};
        /// Ticks of a real-time clock since that rose, and for which it has been too old.
        std::uint64_t ticks_since_report = 0;
        std::uint64_t ticks_behind = 0;
        AssetFeed assets{};
        /// Ticks of a running clock since it began to fetch assets, or acknowledged some.
        std::uint64_t fetching_ticks = 0;
        /// A strict clock has timed out while it fetched them, and waits no more until it is done.
        bool excused = false;
        /// It will ask for no asset of a frame up to this.
        Moment passed{};
        // The rest is about its latest snapshot.
        bool loading = false;
        bool desynced = false;
        /// The snapshot's, or that from which it resumed.
        Tick first_tick = 0;
        Tick last_agreed_tick = 0;
        /// Null once it has reported a hash.
        std::shared_ptr<const AssetHandles> snapshot_assets{};
    };

    struct Thin {
        DeltaFeed deltas{};
        /// What its budget has left, bytes.
        double credit = 0;
        /// Why the room made it one, if it did.
        std::string reason{};
    };

    ClientId id;
    /// 0 for a spectator.
    SeatId seat;
    Allowance requests;
    Allowance messages;
    Allowance testimonies;
    EventFilter events;
    play::View view;
    // As it joined with, for a report.
    std::string player_id{};
    Build build{};
    std::vector<Label> labels{};
    /// It has come back, and so may bring one desync that the room has not heard of.
    bool may_bring_desync = false;
    // It is exactly one of these.
    std::optional<Replica> replica{};
    std::optional<Thin> thin{};
    /// Of its latest snapshot or full state.
    std::uint32_t snapshot_number = 0;

    std::optional<HeardPing> stream_ping{};
    /// As it last said.
    std::uint32_t round_trip_us = 0;
    std::optional<Datagrams> datagrams{};

    /// The latest tick of this epoch that it has sent an input for. A client that has stopped
    /// reading may go on sending, but not for later ticks.
    Tick input_tick = 0;
    /// The same, but not held back to the open tick.
    Tick addressed_tick = 0;
    /// How long a strict clock has waited for it in vain since `input_tick` rose.
    Duration silence{};
    /// Ticks of a real-time clock since that or its `report_tick` rose.
    std::uint64_t idle_ticks = 0;

    /// How far it is kept behind, and what is held back, each with the tick that releases it.
    std::uint64_t delay_ticks = 0;
    std::deque<std::pair<Tick, Packet>> delayed{};
    std::size_t delayed_bytes = 0;

    [[nodiscard]] bool is_loading() const { return replica && replica->loading; }
    [[nodiscard]] bool is_fetching() const { return replica && replica->assets.busy(); }
};

}  // namespace isostep::service
