#include "isostep/room/batches.hpp"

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

BatchQueue::BatchQueue(const ServiceLimits& limits)
    : max_count_(limits.max_queued_batches), max_bytes_(limits.max_queued_bytes) {}

Result<std::uint32_t> BatchQueue::push(CheckedBatch batch) {
    if (Status status = check_room_for(1, batch.size_bytes()); !status.ok()) {
        return status.within("commands");
    }
    bytes_ += batch.size_bytes();
    batches_.push_back(std::move(batch));
    return static_cast<std::uint32_t>(batches_.size() - 1);
}

Status BatchQueue::check_room_for(const std::vector<CheckedBatch>& batches) const {
    std::size_t bytes = 0;
    for (const CheckedBatch& batch : batches) {
        bytes += batch.size_bytes();
    }
    return check_room_for(batches.size(), bytes);
}

Status BatchQueue::check_room_for(std::size_t count, std::size_t bytes) const {
    if (batches_.size() + count > max_count_) {
        return over_limit("", "the next frame would have too many batches", "max_queued_batches",
                          max_count_);
    }
    if (bytes_ + bytes > max_bytes_) {
        return over_limit("", "the next frame would be too large", "max_queued_bytes", max_bytes_);
    }
    return {};
}

void BatchQueue::clear() {
    batches_.clear();
    bytes_ = 0;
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
