// The calls with which a game's backend runs and audits worlds, in the engine's types. For the rest
// of WorldService and AuditService, such as forking, use the stubs in isostep::proto_grpc.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/credentials.hpp"
#include "isostep/match_settings.hpp"
#include "isostep/play_messages.hpp"
#include "isostep/world.hpp"

namespace isostep {

/// The members mean what they do in `isostep.v1.CreateWorldRequest`.
struct WorldClock {
    Clock clock = Clock::manual;
    std::uint32_t strict_timeout_ms = 0;
    bool paused = false;
};

/// Part of `isostep.v1.WorldInfo`.
struct WorldInfo {
    WorldState state = WorldState::manual;
    Epoch epoch = 0;
    Tick tick = 0;
    std::uint64_t desync_count = 0;
    std::string failure{};
    std::string result{};
    std::string world_id{};
    Clock clock = Clock::manual;
    Hash hash = 0;
    std::uint64_t body_count = 0;
    std::uint32_t seat_count = 0;
    std::uint32_t player_count = 0;
    bool abandoned = false;
    std::string hold{};
};

struct WorldAsset {
    /// Its name in the scene, if it has one.
    std::string name{};
    AssetInfo info{};
};

/// `isostep.v1.CreateWorldResponse`, which says which come first.
struct CreatedWorld {
    std::vector<WorldAsset> assets{};
    std::uint64_t omitted_assets = 0;
    std::string address{};
};

/// The other server of `isostep.v1.MoveWorldRequest`.
struct MoveTarget {
    std::string address{};
    std::string token{};
    bool tls = false;
    std::string authorities{};
    /// Where clients reach it, if that is not what it advertises.
    std::string public_address{};
    std::string server_name{};
};

struct AppliedBatch {
    /// The tick whose frame holds it.
    Tick tick = 0;
    /// That tick is still to come, because the world is manual or paused.
    bool queued = false;
    CreatedIds created_ids{};
};

/// The members mean what they do in `isostep.v1.StepWorldRequest`.
struct StepOptions {
    std::vector<Batch> batches{};
    std::vector<SeatInput> inputs{};
    std::string reset_snapshot{};
    Selection bodies{};
    Selection joints{};
    EventSelection events{};
    std::string request_id{};
};

/// The selected bodies, which have no names here, and joints.
struct WorldReading {
    Tick tick = 0;
    std::vector<BodyState> bodies{};
    std::vector<JointState> joints{};
    /// Only `read_world` fills it in.
    std::string game_data{};
};

struct SteppedWorld : WorldReading {
    Hash hash = 0;
    /// Of every batch in the frames: the script's, the queued ones, and the step's own.
    std::vector<Result<CreatedIds>> batch_results{};
    std::uint64_t omitted_batch_results = 0;
    std::vector<TickEvents> tick_events{};
    std::uint64_t omitted_events = 0;
};

struct QueryAnswers {
    Tick tick = 0;
    /// One for each query.
    std::vector<Result<QueryResult>> results{};
};

/// Each call blocks until its reply. Any number of threads may call at once. A call with a
/// `request_id` can be repeated after a failure, and acts once.
class Backend {
public:
    /// `address` is a `HOST:PORT`. A call fails with `unavailable` after `timeout`.
    explicit Backend(const std::string& address,
                     std::chrono::milliseconds timeout = std::chrono::minutes(1));
    Backend(const std::string& address, const Credentials& credentials,
            std::chrono::milliseconds timeout = std::chrono::minutes(1));
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    ~Backend();

    /// The server cooks it, and keeps it for every world to name by its id.
    Result<AssetInfo> upload_asset(const AssetDef& asset) const;
    /// The same, from what `encode_asset` or `download_asset` gave.
    Result<AssetInfo> upload_asset_bytes(std::string_view bytes) const;
    /// Of an asset that is kept or that a world uses. The bytes are checked against the id.
    Result<std::string> download_asset(const AssetId& id) const;
    Result<AssetInfo> asset(const AssetId& id) const;
    /// All that are kept, in id order.
    Result<std::vector<AssetInfo>> assets() const;
    /// Worlds that use it keep it.
    Status delete_asset(const AssetId& id) const;

    Result<CreatedWorld> create_world(const std::string& world_id, const Scene& scene,
                                      const WorldClock& clock = {}, const MatchSettings& match = {},
                                      const std::string& request_id = "") const;
    Result<WorldInfo> world(const std::string& world_id) const;
    /// All, in id order.
    Result<std::vector<WorldInfo>> worlds() const;
    Status pause_world(const std::string& world_id) const;
    Status resume_world(const std::string& world_id) const;
    /// Ends the match at once. If it has ended already, that result stands.
    Result<WorldInfo> finish_world(const std::string& world_id, const std::string& result) const;
    Status destroy_world(const std::string& world_id) const;
    /// A running world replies after the batch's tick, with the new ids or the batch's error.
    Result<AppliedBatch> apply_commands(const std::string& world_id, const Batch& batch,
                                        const std::string& request_id = "") const;
    /// Steps a manual or paused world.
    Result<SteppedWorld> step_world(const std::string& world_id, Tick ticks,
                                    const StepOptions& options = {}) const;

    /// Returns where its clients were sent.
    Result<std::string> move_world(const std::string& world_id, const MoveTarget& target) const;
    /// Only for a move whose other server is gone for good.
    Status take_ownership(const std::string& world_id) const;
    /// The server stops once no match has a player, or after the timeout. Returns how many have
    /// one.
    Result<std::uint32_t> drain(std::optional<std::uint32_t> timeout_ms = {}) const;

    Result<std::vector<SeatInfo>> seats(const std::string& world_id) const;
    /// With seat 0, it finds one. Another player who holds the seat is kicked.
    Result<SeatInfo> reserve_seat(const std::string& world_id, SeatId seat_id,
                                  const std::string& player_id, const std::string& data = "") const;
    Status kick_seat(const std::string& world_id, SeatId seat_id,
                     const std::string& reason = "") const;
    /// Returns the tick whose frame will hold the game message.
    Result<Tick> send_message(const std::string& world_id, const std::string& data,
                              const std::string& request_id = "") const;

    // These are of a world's last tick, whether or not it runs.
    Result<WorldReading> read_world(const std::string& world_id, const Selection& bodies,
                                    const Selection& joints = {}) const;
    /// Or of `tick`, within the match's `query_history_ticks`.
    Result<QueryAnswers> query_world(const std::string& world_id, std::span<const Query> queries,
                                     std::optional<Tick> tick = {}) const;
    Result<Profile> profile(const std::string& world_id) const;
    Result<std::string> snapshot(const std::string& world_id,
                                 SnapshotAssets assets = SnapshotAssets::carried) const;

    Result<Hash> hash_at(const std::string& world_id, Tick tick) const;
    /// How a snapshot differs from the world at its tick. The server's values are the first.
    Result<Differences> diff_snapshot(const std::string& world_id,
                                      const std::string& snapshot) const;
    /// The bytes of a recording of all the ticks that the server holds.
    Result<std::string> recording(const std::string& world_id) const;

    /// All that the server keeps of one world or, by default, of all. The oldest is first.
    Result<std::vector<DesyncReport>> desyncs(const std::string& world_id = "") const;
    Result<DesyncReport> desync(std::uint64_t number) const;
    /// The bytes of its evidence file.
    Result<std::string> evidence(std::uint64_t number) const;
    /// Calls `take` with each report that becomes whole, until it returns false. It has no timeout.
    /// `started` is called once no report can be missed.
    Status watch_desyncs(const std::string& world_id,
                         const std::function<bool(const DesyncReport&)>& take,
                         const std::function<void()>& started = {}) const;

private:
    struct Stubs;
    std::unique_ptr<Stubs> stubs_;
};

}  // namespace isostep
