#include "isostep/room/batches.hpp"

#include <algorithm>

#include "isostep/room/over_limit.hpp"

namespace isostep::service {

Result<CheckedBatch> CheckedBatch::make(Batch batch, AssetStore& store) {
    Result<AssetHandles> used = check(batch, store);
    if (!used.ok()) {
        return used.status();
    }
    CheckedBatch checked;
    checked.assets_.used = *std::move(used);
    for (const AssetId& id : assets_named_by(batch)) {
        checked.assets_.named.push_back(store.find(id));
    }
    Frame alone;
    alone.batches.push_back(std::move(batch));
    checked.size_bytes_ = encode_frame(alone).size();
    checked.batch_ = std::move(alone.batches.front());
    return checked;
}

void CheckedBatch::move_into(Frame& frame, BatchAssets& assets) && {
    frame.batches.push_back(std::move(batch_));
    assets.used.insert(assets.used.end(), assets_.used.begin(), assets_.used.end());
    assets.named.insert(assets.named.end(), assets_.named.begin(), assets_.named.end());
}

std::size_t CheckedBatch::new_bodies() const {
    return static_cast<std::size_t>(
        std::count_if(batch_.commands.begin(), batch_.commands.end(), [](const Command& each) {
            return std::holds_alternative<BodyDef>(each.action) ||
                   std::holds_alternative<CopyBody>(each.action);
        }));
}

BatchQueue::BatchQueue(const ServiceLimits& limits)
    : max_count_(limits.max_queued_batches),
      max_bytes_(limits.max_queued_bytes),
      max_bodies_(limits.max_bodies) {}

Result<std::uint32_t> BatchQueue::push(CheckedBatch batch, std::size_t bodies) {
    if (Status status = check_room_for({&batch, 1}, bodies); !status.ok()) {
        return status.within("commands");
    }
    admit(std::move(batch));
    return static_cast<std::uint32_t>(batches_.size() - 1);
}

void BatchQueue::admit(CheckedBatch batch) {
    bytes_ += batch.size_bytes();
    new_bodies_ += batch.new_bodies();
    batches_.push_back(std::move(batch));
}

Status BatchQueue::check_room_for(std::span<const CheckedBatch> batches, std::size_t bodies) const {
    std::size_t bytes = 0;
    std::size_t new_bodies = 0;
    for (const CheckedBatch& batch : batches) {
        bytes += batch.size_bytes();
        new_bodies += batch.new_bodies();
    }
    if (batches_.size() + batches.size() > max_count_) {
        return over_limit("", "the next frame would have too many batches", "max_queued_batches",
                          max_count_);
    }
    if (bytes_ + bytes > max_bytes_) {
        return over_limit("", "the next frame would be too large", "max_queued_bytes", max_bytes_);
    }
    if (new_bodies > 0 && bodies + new_bodies_ + new_bodies > max_bodies_) {
        return over_limit("", "the world would have too many bodies", "max_bodies", max_bodies_);
    }
    return {};
}

void BatchQueue::clear() {
    batches_.clear();
    bytes_ = 0;
    new_bodies_ = 0;
}

std::vector<BatchOutcome> BatchQueue::fill(Frame& frame, BatchAssets& assets, const Script& script,
                                           std::vector<CheckedBatch> step_batches) {
    std::vector<BatchOutcome> outcomes;
    const auto note = [&](BatchSource source, std::size_t index) {
        outcomes.push_back({frame.tick, source, static_cast<std::uint32_t>(index)});
    };
    for (const std::size_t entry : script.add_to(frame)) {
        note(BatchSource::script, entry);
    }
    for (std::size_t i = 0; i < batches_.size(); ++i) {
        std::move(batches_[i]).move_into(frame, assets);
        note(BatchSource::queue, i);
    }
    for (std::size_t i = 0; i < step_batches.size(); ++i) {
        std::move(step_batches[i]).move_into(frame, assets);
        note(BatchSource::step, i);
    }
    clear();

    // A script alone can fill a frame, and the world would refuse a fuller one whole.
    while (frame.batches.size() > limits::max_batches_per_frame) {
        frame.batches.pop_back();
        outcomes[frame.batches.size()].result = over_limit(
            "", "the frame was full", "max_batches_per_frame", limits::max_batches_per_frame);
    }
    return outcomes;
}

}  // namespace isostep::service
