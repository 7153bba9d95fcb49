// What a client says. proto/isostep/v1/play_requests.proto describes each member.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "isostep/play_audit.hpp"
#include "isostep/selections.hpp"

namespace isostep::play {

inline constexpr std::uint32_t default_view_bytes_per_s = 64'000;
inline constexpr std::uint32_t min_view_bytes_per_s = 12'000;
inline constexpr std::uint32_t max_view_bytes_per_s = 16'000'000;

/// What a thin client is sent.
struct View {
    /// Every body, unrounded, on every tick. The other members then mean nothing.
    bool exact = false;
    /// Of the area of interest, m. 0 means the whole world.
    float radius = 0;
    /// Absent, the area follows the seat's body.
    std::optional<Position> center{};
    /// 0 means `default_view_bytes_per_s`.
    std::uint32_t bytes_per_s = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "exact", &View::exact), field(2, "radius", &View::radius),
                         field(3, "center", &View::center),
                         field(4, "bytes_per_s", &View::bytes_per_s)};
    }
};

Status check(const View& view);

struct Resume {
    /// Of the state that a replica holds. The epoch is 0 if it holds none.
    Epoch epoch = 0;
    Tick tick = 0;
    Hash hash = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "epoch", &Resume::epoch), field(2, "tick", &Resume::tick),
                         field(3, "hash", &Resume::hash)};
    }
};

struct Join {
    std::string world_id{};
    /// 0 asks for any free seat.
    SeatId seat_id = 0;
    bool spectator = false;
    ClientKind kind = ClientKind::replica;
    /// A replica sets this to `isostep::simulation_version`.
    std::uint32_t simulation_version = 0;
    EventSelection events{};
    std::string player_id{};
    RulesId rules{};
    View view{};
    std::string resume_token{};
    std::optional<Resume> resume{};
    bool may_become_thin = false;
    bool accepts_zstd = false;
    bool wants_datagrams = false;
    Build build{};
    std::vector<Label> labels{};

    static constexpr auto fields() {
        return FieldList{field(1, "world_id", &Join::world_id),
                         field(2, "seat_id", &Join::seat_id),
                         field(3, "spectator", &Join::spectator),
                         field(4, "kind", &Join::kind),
                         field(5, "simulation_version", &Join::simulation_version),
                         field(6, "events", &Join::events),
                         field(7, "player_id", &Join::player_id),
                         field(8, "rules", &Join::rules),
                         field(9, "view", &Join::view),
                         field(10, "resume_token", &Join::resume_token, {.binary = true}),
                         field(11, "resume", &Join::resume),
                         field(12, "may_become_thin", &Join::may_become_thin),
                         field(13, "accepts_zstd", &Join::accepts_zstd),
                         field(14, "wants_datagrams", &Join::wants_datagrams),
                         field(15, "build", &Join::build),
                         field(16, "labels", &Join::labels, up_to(max_labels))};
    }
};

struct TickInput {
    Epoch epoch = 0;
    /// 0 means whichever tick is open when it arrives.
    Tick tick = 0;
    Input input{};

    static constexpr auto fields() {
        return FieldList{field(1, "epoch", &TickInput::epoch), field(2, "tick", &TickInput::tick),
                         field(3, "input", &TickInput::input)};
    }
};

struct HashReport {
    Epoch epoch = 0;
    std::uint32_t snapshot_number = 0;
    Tick tick = 0;
    Hash hash = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "epoch", &HashReport::epoch),
                         field(2, "snapshot_number", &HashReport::snapshot_number),
                         field(3, "tick", &HashReport::tick), field(4, "hash", &HashReport::hash)};
    }
};

struct SnapshotRequest {
    /// Of the snapshot to replace.
    std::uint32_t snapshot_number = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "snapshot_number", &SnapshotRequest::snapshot_number)};
    }
};

struct Ping {
    std::uint64_t sent_us = 0;
    bool use_datagrams = false;
    std::uint32_t challenge = 0;
    std::uint32_t round_trip_us = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "sent_us", &Ping::sent_us),
                         field(2, "use_datagrams", &Ping::use_datagrams),
                         field(3, "challenge", &Ping::challenge),
                         field(4, "round_trip_us", &Ping::round_trip_us)};
    }
};

struct Receipt {
    Epoch epoch = 0;
    std::uint32_t snapshot_number = 0;
    Tick tick = 0;
    Tick wanted_tick = 0;
    std::uint32_t earlier_ticks = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "epoch", &Receipt::epoch),
                         field(2, "snapshot_number", &Receipt::snapshot_number),
                         field(3, "tick", &Receipt::tick),
                         field(4, "wanted_tick", &Receipt::wanted_tick),
                         field(5, "earlier_ticks", &Receipt::earlier_ticks)};
    }
};

struct NumberedMessage {
    std::uint64_t sequence = 0;
    std::string data{};

    static constexpr auto fields() {
        return FieldList{field(1, "sequence", &NumberedMessage::sequence),
                         field(2, "data", &NumberedMessage::data, allowed::game_message)};
    }
};

/// `isostep.v1.PlayRequest`.
struct Request {
    std::optional<Join> join{};
    std::vector<TickInput> inputs{};
    std::vector<HashReport> hash_reports{};
    std::optional<SnapshotRequest> snapshot_request{};
    /// In all, since the join. 0 says nothing.
    std::uint64_t asset_bytes_received = 0;
    std::vector<AssetId> asset_ids{};
    std::optional<Ping> ping{};
    std::optional<Receipt> receipt{};
    std::vector<NumberedMessage> messages{};
    bool ready = false;
    bool leave = false;
    std::optional<View> view{};
    std::optional<Testimony> testimony{};
    std::optional<AuditAnswer> audit_answer{};
    std::string access_token{};

    [[nodiscard]] bool is_about_audit() const { return testimony || audit_answer; }
    [[nodiscard]] bool is_about_assets() const {
        return asset_bytes_received != 0 || !asset_ids.empty();
    }

    static constexpr auto fields() {
        return FieldList{field(1, "join", &Request::join),
                         field(2, "inputs", &Request::inputs),
                         field(3, "hash_reports", &Request::hash_reports),
                         field(4, "snapshot_request", &Request::snapshot_request),
                         field(5, "asset_bytes_received", &Request::asset_bytes_received),
                         field(6, "asset_ids", &Request::asset_ids),
                         field(7, "ping", &Request::ping),
                         field(8, "receipt", &Request::receipt),
                         field(9, "messages", &Request::messages, up_to(max_unsealed_messages)),
                         field(10, "ready", &Request::ready),
                         field(11, "leave", &Request::leave),
                         field(12, "view", &Request::view),
                         field(13, "testimony", &Request::testimony),
                         field(14, "audit_answer", &Request::audit_answer),
                         field(15, "access_token", &Request::access_token)};
    }
};

}  // namespace isostep::play
