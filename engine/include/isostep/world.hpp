// A deterministic rigid-body world. The same scene and frames give the same bits everywhere.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/hash.hpp"
#include "isostep/profile.hpp"
#include "isostep/queries.hpp"
#include "isostep/scene.hpp"
#include "isostep/tasks.hpp"

namespace isostep {

struct SavedState;
struct Simulation;

/// Whether a snapshot carries its assets' bytes, or only names them. One that carries them loads
/// anywhere. One that names them is small, and loads where they are known.
enum class SnapshotAssets : std::uint8_t { carried, named };

/// The assets that a snapshot names and does not carry, in id order.
Result<std::vector<AssetId>> assets_named_by_snapshot(std::string_view snapshot);

/// A world's whole state at one moment, in memory. It shares what did not change with earlier
/// saves, does not depend on its world, and may be read from any number of threads.
class Save {
public:
    Save();
    Save(Save&& other) noexcept;
    Save& operator=(Save&& other) noexcept;
    ~Save();

    /// An empty save holds a new world with default settings.
    [[nodiscard]] bool empty() const;
    [[nodiscard]] Tick tick() const;
    /// The snapshot that the world would have given. Call this to encode one off the tick.
    [[nodiscard]] std::string snapshot(SnapshotAssets assets = SnapshotAssets::carried) const;
    /// Those that its shapes use, in id order.
    [[nodiscard]] AssetHandles assets() const;

private:
    friend class World;
    std::unique_ptr<SavedState> state_;
};

/// Any number of threads may call the const functions at once. Every other call needs the world
/// alone. A call that fails changes nothing, unless the world itself fails: see `status`.
class World {
public:
    /// An empty world with default settings, stepped on the calling thread.
    World();
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    /// Checks the scene, its script included, and builds tick 0.
    static Result<World> create(const Scene& scene, const Execution& execution = {});
    /// A new world from a snapshot, as `load` reads it.
    static Result<World> from_snapshot(std::string_view bytes, const Execution& execution = {});

    /// Fails if this processor lacks the instructions asked for.
    Status set_execution(const Execution& execution);

    /// Applies the frame and steps one tick. Fails if the frame is not for the next tick, its
    /// seats or inputs are wrong, or it names an asset that is not here: another peer may have that
    /// one. A bad batch fails alone, in the result.
    Result<TickResult> advance(const Frame& frame);
    /// Advances by an empty frame. Returns false if the world has failed.
    bool step();
    /// Applies a batch now, outside any frame. For a world that has no peers.
    Result<CreatedIds> apply(const Batch& batch);
    /// Applies a batch that creates one body.
    Result<BodyId> create_body(const BodyDef& body);
    /// Applies a batch that creates one joint.
    Result<JointId> create_joint(const JointDef& joint);

    /// Those of the last tick, with those of `apply` since the tick before it. They are no state: a
    /// restore or a load leaves none.
    [[nodiscard]] const std::vector<Event>& events() const;
    [[nodiscard]] const std::vector<GameEvent>& game_events() const;
    /// Of the last tick.
    [[nodiscard]] const Profile& profile() const;

    /// A world fails when more shapes overlap than `limits::max_pairs` allows, or its rules throw.
    /// That happens at the same call on every peer, and leaves the call half done. From then on the
    /// world refuses frames and batches with this status, and its hash means nothing, until
    /// `restore` or `load`.
    [[nodiscard]] Status status() const;

    [[nodiscard]] Tick tick() const;
    /// With `hit_speed` filled in.
    [[nodiscard]] const Settings& settings() const;
    [[nodiscard]] const GameState& game() const;
    /// Whether it has rules, and was given them. Without them it takes only frames that have their
    /// commands.
    [[nodiscard]] bool runs_rules() const;
    [[nodiscard]] std::size_t body_count() const;
    [[nodiscard]] std::size_t awake_body_count() const;
    [[nodiscard]] std::optional<BodyState> body(BodyId id) const;
    [[nodiscard]] std::optional<MassProperties> mass_properties(BodyId id) const;
    [[nodiscard]] std::optional<JointState> joint(JointId id) const;
    /// Null if absent. It lasts until the world next changes.
    [[nodiscard]] const SeatState* seat(SeatId id) const;
    // These lists are in id order.
    /// It costs nothing for static and sleeping bodies.
    [[nodiscard]] std::vector<BodyPose> awake_poses() const;
    [[nodiscard]] std::vector<BodyState> bodies() const;
    [[nodiscard]] std::vector<JointState> joints() const;
    [[nodiscard]] const std::vector<SeatState>& seats() const;
    [[nodiscard]] std::vector<ContactState> contacts() const;
    [[nodiscard]] std::vector<SensorOverlap> sensor_overlaps() const;
    /// Those that its shapes use, and those of the scene that it was created from.
    [[nodiscard]] AssetHandles assets() const;

    [[nodiscard]] Result<QueryResult> query(const Query& query) const;
    /// Answers each alone, forked over the world's task system.
    [[nodiscard]] std::vector<Result<QueryResult>> query(std::span<const Query> queries) const;
    /// The query for a ray's first hit, in short.
    [[nodiscard]] Result<std::optional<Hit>> cast_ray(const Ray& ray,
                                                      const QueryFilter& filter = {}) const;

    /// The root of the hash tree. It costs nothing for static and sleeping bodies.
    [[nodiscard]] Hash hash() const;
    /// A node of the hash tree, with every digest computed afresh. The sections add up to `hash()`.
    [[nodiscard]] Hash hash(Section section, IdRange ids = {}) const;

    /// Overwrites `into`, reusing its memory. Returns the number of bytes copied. Like a step, a
    /// large save or restore forks on the world's task system.
    std::size_t save(Save& into);
    /// Takes on the state of a save of this world or of any other. Returns the number of bytes
    /// copied.
    std::size_t restore(const Save& save);

    /// The portable form of the state: the protobuf bytes of `isostep.v1.Snapshot`.
    [[nodiscard]] std::string snapshot(SnapshotAssets assets = SnapshotAssets::carried) const;
    /// Takes on the state of a snapshot, after checking its checksum, values, references and hash.
    Status load(std::string_view snapshot);

private:
    friend struct WorldAccess;
    std::unique_ptr<Simulation> simulation_;
};

}  // namespace isostep
