// Batches on their way into a frame, and what came of them.
#pragma once

#include <cstdint>
#include <vector>

#include "isostep/scene.hpp"
#include "isostep/service_limits.hpp"

namespace isostep::service {

/// A batch that has passed `check`. Making one cooks its hulls, so it is done off the tick. The
/// tick cooks again those that its world lacks.
class CheckedBatch {
public:
    static Result<CheckedBatch> make(Batch batch);

    /// About what it adds to an encoded frame.
    [[nodiscard]] std::size_t size_bytes() const { return size_bytes_; }
    Batch release() && { return std::move(batch_); }

private:
    CheckedBatch(Batch batch, std::size_t size_bytes)
        : batch_(std::move(batch)), size_bytes_(size_bytes) {}

    Batch batch_;
    std::size_t size_bytes_;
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

    /// Returns the batch's place in the queue.
    Result<std::uint32_t> push(CheckedBatch batch);
    /// Whether a step's own batches fit into one frame with those that wait.
    [[nodiscard]] Status check_room_for(const std::vector<CheckedBatch>& batches) const;
    void clear();

    /// Moves the script's batches, the queue's and the step's into `frame`. Returns an outcome for
    /// each: first those in the frame, whose results the tick is to give, then any that did not
    /// fit, as failures.
    std::vector<BatchOutcome> fill(Frame& frame, const Script& script,
                                   std::vector<CheckedBatch> step_batches);

private:
    [[nodiscard]] Status check_room_for(std::size_t count, std::size_t bytes) const;

    std::size_t max_count_;
    std::size_t max_bytes_;
    std::vector<Batch> batches_;
    std::size_t bytes_ = 0;
};

}  // namespace isostep::service
