// What a server says. proto/isostep/v1/play_responses.proto describes each member.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "isostep/play_audit.hpp"
#include "isostep/play_states.hpp"

namespace isostep::play {

struct DatagramOffer {
    std::uint32_t port = 0;
    std::uint64_t connection_id = 0;
    std::string key{};

    static constexpr auto fields() {
        return FieldList{field(1, "port", &DatagramOffer::port),
                         field(2, "connection_id", &DatagramOffer::connection_id),
                         field(3, "key", &DatagramOffer::key, {.binary = true})};
    }
};

struct Joined {
    /// 0 for a spectator.
    SeatId seat_id = 0;
    Epoch epoch = 0;
    Tick tick = 0;
    Clock clock = Clock::manual;
    std::uint32_t tick_rate = 0;  ///< Ticks a second.
    bool paused = false;
    std::uint32_t max_input_lead_ticks = 0;
    std::uint32_t input_delay_ticks = 0;
    bool waiting = false;
    bool continues = false;
    std::uint64_t message_sequence = 0;
    std::uint32_t delay_ticks = 0;
    std::optional<DatagramOffer> datagrams{};
    RulesId rules{};

    static constexpr auto fields() {
        return FieldList{field(1, "seat_id", &Joined::seat_id),
                         field(2, "epoch", &Joined::epoch),
                         field(3, "tick", &Joined::tick),
                         field(4, "clock", &Joined::clock),
                         field(5, "tick_rate", &Joined::tick_rate),
                         field(6, "paused", &Joined::paused),
                         field(7, "max_input_lead_ticks", &Joined::max_input_lead_ticks),
                         field(8, "input_delay_ticks", &Joined::input_delay_ticks),
                         field(9, "waiting", &Joined::waiting),
                         field(10, "continues", &Joined::continues),
                         field(11, "message_sequence", &Joined::message_sequence),
                         field(12, "delay_ticks", &Joined::delay_ticks),
                         field(13, "datagrams", &Joined::datagrams),
                         field(14, "rules", &Joined::rules)};
    }
};

struct SnapshotStart {
    std::uint32_t snapshot_number = 0;
    Epoch epoch = 0;
    Tick tick = 0;
    Hash hash = 0;
    std::uint64_t size_bytes = 0;
    /// 0 unless it is compressed.
    std::uint64_t plain_bytes = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "snapshot_number", &SnapshotStart::snapshot_number),
                         field(2, "epoch", &SnapshotStart::epoch),
                         field(3, "tick", &SnapshotStart::tick),
                         field(4, "hash", &SnapshotStart::hash),
                         field(5, "size_bytes", &SnapshotStart::size_bytes),
                         field(6, "plain_bytes", &SnapshotStart::plain_bytes)};
    }
};

struct SnapshotChunk {
    std::string data{};

    static constexpr auto fields() {
        return FieldList{field(1, "data", &SnapshotChunk::data, bytes_up_to(max_chunk_bytes))};
    }
};

struct AssetChunk {
    AssetId asset_id{};
    /// Of the whole asset.
    std::uint64_t size_bytes = 0;
    std::string data{};

    static constexpr auto fields() {
        return FieldList{field(1, "asset_id", &AssetChunk::asset_id),
                         field(2, "size_bytes", &AssetChunk::size_bytes),
                         field(3, "data", &AssetChunk::data, bytes_up_to(max_chunk_bytes))};
    }
};

struct AssetRefused {
    AssetId asset_id{};

    static constexpr auto fields() {
        return FieldList{field(1, "asset_id", &AssetRefused::asset_id)};
    }
};

struct TickFrame {
    Epoch epoch = 0;
    Tick tick = 0;
    /// For `decode_frame`.
    std::string frame{};
    Hash hash = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "epoch", &TickFrame::epoch), field(2, "tick", &TickFrame::tick),
                         field(3, "frame", &TickFrame::frame, {.binary = true}),
                         field(4, "hash", &TickFrame::hash)};
    }
};

struct DesyncNotice {
    Epoch epoch = 0;
    std::uint32_t snapshot_number = 0;
    /// The first reported tick that differs.
    Tick tick = 0;
    Tick last_agreed_tick = 0;
    Hash server_hash = 0;
    Hash client_hash = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "epoch", &DesyncNotice::epoch),
                         field(2, "snapshot_number", &DesyncNotice::snapshot_number),
                         field(3, "tick", &DesyncNotice::tick),
                         field(4, "last_agreed_tick", &DesyncNotice::last_agreed_tick),
                         field(5, "server_hash", &DesyncNotice::server_hash),
                         field(6, "client_hash", &DesyncNotice::client_hash)};
    }
};

enum class InputFault : std::uint8_t { late = 1, early = 2, invalid = 3 };

struct InputRejected {
    Epoch epoch = 0;
    Tick tick = 0;
    Tick open_tick = 0;
    InputFault fault = InputFault::invalid;
    std::string message{};

    static constexpr auto fields() {
        return FieldList{
            field(1, "epoch", &InputRejected::epoch), field(2, "tick", &InputRejected::tick),
            field(3, "open_tick", &InputRejected::open_tick),
            field(4, "fault", &InputRejected::fault), field(5, "message", &InputRejected::message)};
    }
};

struct ClockNotice {
    Tick tick = 0;
    bool paused = false;
    std::uint64_t slipped_ms = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "tick", &ClockNotice::tick),
                         field(2, "paused", &ClockNotice::paused),
                         field(3, "slipped_ms", &ClockNotice::slipped_ms)};
    }
};

struct Pong {
    std::uint64_t sent_us = 0;
    std::uint64_t held_us = 0;
    /// 0 unless the clock is running.
    Tick open_tick = 0;
    std::int64_t due_in_us = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "sent_us", &Pong::sent_us), field(2, "held_us", &Pong::held_us),
                         field(3, "open_tick", &Pong::open_tick),
                         field(4, "due_in_us", &Pong::due_in_us)};
    }
};

struct MessagesSealed {
    std::uint64_t sequence = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "sequence", &MessagesSealed::sequence)};
    }
};

enum class ThinCause : std::uint8_t { desyncs = 1, falling_behind = 2 };

struct BecameThin {
    ThinCause cause = ThinCause::desyncs;
    std::string message{};

    static constexpr auto fields() {
        return FieldList{field(1, "cause", &BecameThin::cause),
                         field(2, "message", &BecameThin::message)};
    }
};

enum class CloseReason : std::uint8_t {
    left = 1,
    refused = 2,
    bad_request = 3,
    too_slow = 4,
    flooding = 5,
    seat_destroyed = 6,
    world_destroyed = 7,
    world_failed = 8,
    server_stopping = 9,
    finished = 10,
    kicked = 11,
    replaced = 12,
    unauthorized = 13,
    server_restarting = 14,
    moved = 15,
};

struct Closed {
    CloseReason reason = CloseReason::left;
    /// The number of a `Code`.
    std::uint32_t code = 0;
    std::string message{};
    Epoch epoch = 0;
    Tick last_tick = 0;
    std::string result{};
    std::string address{};

    static constexpr auto fields() {
        return FieldList{field(1, "reason", &Closed::reason),
                         field(2, "code", &Closed::code),
                         field(3, "message", &Closed::message),
                         field(4, "epoch", &Closed::epoch),
                         field(5, "last_tick", &Closed::last_tick),
                         field(6, "result", &Closed::result, {.binary = true}),
                         field(7, "address", &Closed::address)};
    }
};

/// `isostep.v1.PlayResponse`. A kind that only a newer server knows decodes as `std::monostate`.
struct Response {
    std::variant<std::monostate, Joined, SnapshotStart, SnapshotChunk, TickFrame, TickState,
                 DesyncNotice, InputRejected, ClockNotice, Closed, AssetChunk, AssetRefused, Pong,
                 MessagesSealed, BecameThin, StateDelta, TickNews, GameNotice, SeatsNotice,
                 AuditQuestion, AuditEnded>
        message{};

    static constexpr auto fields() {
        return FieldList{one_of(1, &Response::message, "joined", "snapshot_start", "snapshot_chunk",
                                "tick_frame", "tick_state", "desync_notice", "input_rejected",
                                "clock_notice", "closed", "asset_chunk", "asset_refused", "pong",
                                "messages_sealed", "became_thin", "state_delta", "tick_news",
                                "game_notice", "seats_notice", "audit_question", "audit_ended")};
    }
};

/// What a server's UDP packet holds.
struct Datagram {
    std::uint64_t number = 0;
    std::uint32_t snapshot_number = 0;
    std::vector<Response> messages{};
    std::uint32_t challenge = 0;

    static constexpr std::uint32_t messages_field = 3;

    static constexpr auto fields() {
        return FieldList{field(1, "number", &Datagram::number),
                         field(2, "snapshot_number", &Datagram::snapshot_number),
                         field(messages_field, "messages", &Datagram::messages),
                         field(4, "challenge", &Datagram::challenge)};
    }
};

}  // namespace isostep::play
