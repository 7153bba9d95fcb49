// A deterministic rigid-body world. The same scene and frames give the same bits everywhere.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/hash.hpp"
#include "isostep/queries.hpp"
#include "isostep/scene.hpp"
#include "isostep/tasks.hpp"

namespace isostep {

struct SavedState;
struct Simulation;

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
    [[nodiscard]] std::string snapshot() const;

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

    /// Applies the frame and steps one tick. Fails if the frame is not for the next tick or its
    /// seats or inputs are wrong. A bad batch fails alone, in the result.
    Result<TickResult> advance(const Frame& frame);
    /// Advances by an empty frame. Returns false if the world has failed.
    bool step();
    /// Applies a batch now, outside any frame. For a world that has no peers.
    Result<CreatedIds> apply(const Batch& batch);
    /// Applies a batch that creates one body.
    Result<BodyId> create_body(const BodyDef& body);

    /// A world fails when more shapes overlap than `limits::max_pairs` allows. That happens at the
    /// same call on every peer, and leaves the call half done. From then on the world refuses
    /// frames and batches with this status, and its hash means nothing, until `restore` or `load`.
    [[nodiscard]] Status status() const;

    [[nodiscard]] Tick tick() const;
    [[nodiscard]] const Settings& settings() const;
    [[nodiscard]] std::size_t body_count() const;
    [[nodiscard]] std::size_t awake_body_count() const;
    [[nodiscard]] std::optional<BodyState> body(BodyId id) const;
    [[nodiscard]] std::optional<MassProperties> mass_properties(BodyId id) const;
    // These lists are in id order.
    [[nodiscard]] std::vector<BodyState> bodies() const;
    [[nodiscard]] const std::vector<SeatState>& seats() const;
    [[nodiscard]] std::vector<ContactState> contacts() const;

    /// The first shape that the ray enters; of several at once, the one with the least id. A ray
    /// does not hit a shape that it starts inside.
    [[nodiscard]] Result<std::optional<RayHit>> cast_ray(const Ray& ray) const;

    /// The root of the hash tree. It costs nothing for static and sleeping bodies.
    [[nodiscard]] Hash hash() const;
    /// A node of the hash tree, with every digest computed afresh. The sections add up to `hash()`.
    [[nodiscard]] Hash hash(Section section, IdRange ids = {}) const;

    /// Overwrites `into`, reusing its memory. Returns the number of bytes copied.
    std::size_t save(Save& into);
    /// Takes on the state of a save of this world or of any other. Returns the number of bytes
    /// copied.
    std::size_t restore(const Save& save);

    /// The portable form of the state: the protobuf bytes of `isostep.v1.Snapshot`.
    [[nodiscard]] std::string snapshot() const;
    /// Takes on the state of a snapshot, after checking its checksum, values, references and hash.
    Status load(std::string_view snapshot);

private:
    friend struct WorldAccess;
    std::unique_ptr<Simulation> simulation_;
};

}  // namespace isostep
