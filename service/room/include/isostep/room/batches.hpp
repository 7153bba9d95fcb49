// Batches on their way into a frame, and what came of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "isostep/scene.hpp"
#include "isostep/service_limits.hpp"

namespace isostep::service {

/// What a frame's batches need in order to apply.
struct BatchAssets {
    /// All that they use. While these are held, the tick finds each and cooks none.
    AssetHandles used{};
    /// Those that they name by id, which a replica may ask for.
    AssetHandles named{};
};

/// A batch that has passed `check`. Making one cooks its geometry, so it is done off the tick.
class CheckedBatch {
public:
    /// `store` must be that of the world.
    static Result<CheckedBatch> make(Batch batch, AssetStore& store);

    /// About what it adds to an encoded frame.
    [[nodiscard]] std::size_t size_bytes() const { return size_bytes_; }
    [[nodiscard]] const Batch& batch() const { return batch_; }
    [[nodiscard]] const BatchAssets& assets() const { return assets_; }
    /// How many bodies it makes.
    [[nodiscard]] std::size_t new_bodies() const;
    void move_into(Frame& frame, BatchAssets& assets) &&;

private:
    CheckedBatch() = default;

    Batch batch_;
    BatchAssets assets_;
    std::size_t size_bytes_ = 0;
};

/// A scene's script, with all that it may name.
struct CheckedScript {
    Script script{};
    /// The scene's, in id order.
    AssetHandles assets{};
    /// A scene that has only the script.
    std::string encoded{};
};

/// The numbers are those of `isostep.v1.BatchSource`.
enum class BatchSource : std::uint8_t { script = 1, queue = 2, step = 3 };

struct BatchOutcome {
    Tick tick = 0;
    BatchSource source = BatchSource::script;
    /// Its place in the script, the queue or the step.
    std::uint32_t index = 0;
    Result<CreatedIds> result = CreatedIds{};
};

/// The batches that wait for the next frame.
class BatchQueue {
public:
    explicit BatchQueue(const ServiceLimits& limits);

    /// Returns the batch's place in the queue. `bodies` is how many the world has.
    Result<std::uint32_t> push(CheckedBatch batch, std::size_t bodies);
    /// For one that has passed the limits before.
    void admit(CheckedBatch batch);
    /// Whether a step's own batches fit into one frame with those that wait.
    [[nodiscard]] Status check_room_for(std::span<const CheckedBatch> batches,
                                        std::size_t bodies) const;
    [[nodiscard]] const std::vector<CheckedBatch>& waiting() const { return batches_; }
    void clear();

    /// Moves the script's batches, the queue's and the step's into `frame`, and what they need
    /// into `assets`. Returns an outcome for each: first those in the frame, whose results the tick
    /// is to give, then any that did not fit, as failures.
    std::vector<BatchOutcome> fill(Frame& frame, BatchAssets& assets, const Script& script,
                                   std::vector<CheckedBatch> step_batches);

private:
    std::size_t max_count_;
    std::size_t max_bytes_;
    std::size_t max_bodies_;
    std::vector<CheckedBatch> batches_;
    std::size_t bytes_ = 0;
    std::size_t new_bodies_ = 0;
};

}  // namespace isostep::service
