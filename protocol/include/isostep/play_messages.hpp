// The messages of a play stream as plain data, for the room and the session, which carry no
// libprotobuf. proto/isostep/v1/play_service.proto says what each means and when it is sent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "isostep/frame.hpp"
#include "isostep/hash.hpp"
#include "isostep/selections.hpp"

namespace isostep {

/// Numbers a world's timelines from 1. A reset starts the next.
using Epoch = std::uint64_t;

/// What decides when a frame is sealed.
enum class Clock : std::uint8_t { manual = 1, strict = 2, real_time = 3 };

/// Whether the text has the form of an `AssetId`. One that passes is safe to put in an error.
Status check_asset_id(std::string_view id);

}  // namespace isostep

namespace isostep::play {

/// The full name of the gRPC method, for a transport that moves bytes.
inline constexpr const char* method_name = "/isostep.v1.PlayService/Play";

inline constexpr std::size_t max_request_bytes = std::size_t{64} << 10U;
inline constexpr std::size_t max_inputs_per_request = 256;
inline constexpr std::size_t max_reports_per_request = 256;
inline constexpr std::size_t max_assets_per_request = 256;
/// Asked for by one replica, and not yet sent.
inline constexpr std::size_t max_awaited_assets = 1024;
inline constexpr std::size_t max_chunk_bytes = std::size_t{256} << 10U;
/// The server sends no chunk of an asset while this much is unacknowledged. So a frame never waits
/// behind more, however large the asset.
inline constexpr std::size_t asset_window_bytes = std::size_t{2} << 20U;

enum class ClientKind : std::uint8_t { replica = 1, thin = 2 };

struct Join {
    std::string world_id{};
    /// 0 asks for any free seat.
    SeatId seat_id = 0;
    bool spectator = false;
    ClientKind kind = ClientKind::replica;
    /// A replica sets this to `isostep::simulation_version`.
    std::uint32_t simulation_version = 0;
    EventSelection events{};

    static constexpr auto fields() {
        return FieldList{field(1, "world_id", &Join::world_id),
                         field(2, "seat_id", &Join::seat_id),
                         field(3, "spectator", &Join::spectator),
                         field(4, "kind", &Join::kind),
                         field(5, "simulation_version", &Join::simulation_version),
                         field(6, "events", &Join::events)};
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

/// `isostep.v1.PlayRequest`.
struct Request {
    std::optional<Join> join{};
    std::vector<TickInput> inputs{};
    std::vector<HashReport> hash_reports{};
    std::optional<SnapshotRequest> snapshot_request{};
    /// In all, since the join. 0 says nothing.
    std::uint64_t asset_bytes_received = 0;
    std::vector<AssetId> asset_ids{};

    [[nodiscard]] bool is_about_assets() const {
        return asset_bytes_received != 0 || !asset_ids.empty();
    }

    static constexpr auto fields() {
        return FieldList{field(1, "join", &Request::join),
                         field(2, "inputs", &Request::inputs),
                         field(3, "hash_reports", &Request::hash_reports),
                         field(4, "snapshot_request", &Request::snapshot_request),
                         field(5, "asset_bytes_received", &Request::asset_bytes_received),
                         field(6, "asset_ids", &Request::asset_ids)};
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

    static constexpr auto fields() {
        return FieldList{field(1, "seat_id", &Joined::seat_id),
                         field(2, "epoch", &Joined::epoch),
                         field(3, "tick", &Joined::tick),
                         field(4, "clock", &Joined::clock),
                         field(5, "tick_rate", &Joined::tick_rate),
                         field(6, "paused", &Joined::paused),
                         field(7, "max_input_lead_ticks", &Joined::max_input_lead_ticks)};
    }
};

struct SnapshotStart {
    std::uint32_t snapshot_number = 0;
    Epoch epoch = 0;
    Tick tick = 0;
    Hash hash = 0;
    std::uint64_t size_bytes = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "snapshot_number", &SnapshotStart::snapshot_number),
                         field(2, "epoch", &SnapshotStart::epoch),
                         field(3, "tick", &SnapshotStart::tick),
                         field(4, "hash", &SnapshotStart::hash),
                         field(5, "size_bytes", &SnapshotStart::size_bytes)};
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

struct TickState {
    Epoch epoch = 0;
    Tick tick = 0;
    Hash hash = 0;
    std::vector<BodyState> bodies{};
    std::vector<Event> events{};
    std::uint64_t omitted_events = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "epoch", &TickState::epoch),
                         field(2, "tick", &TickState::tick),
                         field(3, "hash", &TickState::hash),
                         field(4, "bodies", &TickState::bodies),
                         field(5, "events", &TickState::events),
                         field(6, "omitted_events", &TickState::omitted_events)};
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
};

struct Closed {
    CloseReason reason = CloseReason::left;
    /// The number of a `Code`.
    std::uint32_t code = 0;
    std::string message{};
    Epoch epoch = 0;
    Tick last_tick = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "reason", &Closed::reason), field(2, "code", &Closed::code),
                         field(3, "message", &Closed::message), field(4, "epoch", &Closed::epoch),
                         field(5, "last_tick", &Closed::last_tick)};
    }
};

/// `isostep.v1.PlayResponse`. A kind that only a newer server knows decodes as `std::monostate`.
struct Response {
    std::variant<std::monostate, Joined, SnapshotStart, SnapshotChunk, TickFrame, TickState,
                 DesyncNotice, InputRejected, ClockNotice, Closed, AssetChunk, AssetRefused>
        message{};

    static constexpr auto fields() {
        return FieldList{one_of(1, &Response::message, "joined", "snapshot_start", "snapshot_chunk",
                                "tick_frame", "tick_state", "desync_notice", "input_rejected",
                                "clock_notice", "closed", "asset_chunk", "asset_refused")};
    }
};

std::string encode(const Request& request);
std::string encode(const Response& response);
/// The encoded `Response` of an `AssetChunk`, up to where its `data_bytes` of data begin. A
/// transport can send those from the asset itself.
std::string encode_chunk_head(const AssetInfo& asset, std::size_t data_bytes);

/// Skips unknown fields, and refuses a request beyond the limits above. Values are left to the
/// room.
Result<Request> decode_request(std::string_view bytes);
/// Skips unknown fields.
Result<Response> decode_response(std::string_view bytes);

}  // namespace isostep::play
