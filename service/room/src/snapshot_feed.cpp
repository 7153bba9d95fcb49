#include "isostep/room/snapshot_feed.hpp"

#include <utility>

#include "isostep/compression.hpp"

namespace isostep::service {
namespace {

Chunks chunks_of(const std::string& bytes) {
    Chunks chunks{bytes.size()};
    for (std::size_t start = 0; start < bytes.size(); start += play::max_chunk_bytes) {
        Packet chunk =
            make_packet({play::SnapshotChunk{bytes.substr(start, play::max_chunk_bytes)}});
        chunk.whole_bytes = bytes.size();
        chunks.packets.push_back(std::move(chunk));
    }
    return chunks;
}

}  // namespace

EncodedSnapshot encode_snapshot(const Capture& capture) {
    const std::string bytes = capture.save->snapshot(SnapshotAssets::named);
    return {capture.epoch, capture.tick, chunks_of(bytes), chunks_of(compress(bytes)),
            std::make_shared<const AssetHandles>(capture.save->assets())};
}

void SnapshotFeed::begin(Capture capture) { transfer_ = Transfer{std::move(capture)}; }

void SnapshotFeed::add_frame(const SealedFrame& frame) {
    if (transfer_) {
        transfer_->frames.push_back(frame);
        transfer_->frame_bytes += frame.size_bytes();
    }
}

void SnapshotFeed::abandon() { transfer_.reset(); }

std::optional<Capture> SnapshotFeed::take_order() {
    if (!transfer_ || order_out_) {
        return std::nullopt;
    }
    order_out_ = true;
    return transfer_->capture;
}

std::optional<SnapshotFeed::Transfer> SnapshotFeed::complete(const EncodedSnapshot& snapshot) {
    order_out_ = false;
    if (!transfer_ || transfer_->capture.epoch != snapshot.epoch ||
        transfer_->capture.tick != snapshot.tick) {
        return std::nullopt;
    }
    return std::exchange(transfer_, std::nullopt);
}

}  // namespace isostep::service
