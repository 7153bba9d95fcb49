#include "isostep/session/asset_fetcher.hpp"

#include <algorithm>
#include <utility>

#include "faults.hpp"

namespace isostep {

AssetFetcher::AssetFetcher(AssetStore* store, std::uint64_t max_bytes)
    : own_store_(store ? nullptr : std::make_unique<AssetStore>()),
      store_(store ? store : own_store_.get()),
      max_bytes_(max_bytes) {}

void AssetFetcher::hold(const std::vector<AssetId>& ids) {
    for (const AssetId& id : ids) {
        Hold& held = holds_[id];
        if (held.count++ > 0) {
            continue;
        }
        held.asset = store_->find(id);
        if (!held.asset) {
            missing_.insert(id);
            unasked_.push_back(id);
        }
    }
}

void AssetFetcher::release(const std::vector<AssetId>& ids) {
    for (const AssetId& id : ids) {
        if (--holds_.at(id).count == 0) {
            holds_.erase(id);
            missing_.erase(id);
        }
    }
}

// They arrive in order, so a search from the back is short.
bool AssetFetcher::has(const std::vector<AssetId>& ids) const {
    return std::none_of(ids.rbegin(), ids.rend(),
                        [this](const AssetId& id) { return missing_.contains(id); });
}

Status AssetFetcher::take(const play::AssetChunk& chunk) {
    if (!asked_.contains(chunk.asset_id)) {
        return fault("asset_chunk.asset_id", "was not asked for");
    }
    if (incoming_.asset_id.empty()) {
        if (chunk.size_bytes > limits::max_asset_bytes) {
            return fault("asset_chunk.size_bytes", "is more than any asset has");
        }
        if (Status status = make_room(chunk.size_bytes); !status.ok()) {
            return status;
        }
        incoming_ = {chunk.asset_id, chunk.size_bytes};
        incoming_.data.reserve(static_cast<std::size_t>(chunk.size_bytes));
    } else if (chunk.asset_id != incoming_.asset_id) {
        return fault("asset_chunk", "came in the middle of another asset");
    }
    if (chunk.data.size() > incoming_.size_bytes - incoming_.data.size()) {
        return fault("asset_chunk.data", "runs past the asset's size_bytes");
    }
    incoming_.data += chunk.data;
    received_bytes_ += chunk.data.size();
    return incoming_.data.size() == incoming_.size_bytes ? cook_incoming() : Status{};
}

Status AssetFetcher::take(const play::AssetRefused& refused) {
    if (asked_.erase(refused.asset_id) == 0) {
        return fault("asset_refused.asset_id", "was not asked for");
    }
    if (missing_.contains(refused.asset_id)) {
        return {Code::not_found, "",
                "the server no longer holds asset " + refused.asset_id +
                    ", as happens to a replica that is more than max_held_asset_bytes behind"};
    }
    return {};
}

void AssetFetcher::start_stream() {
    unasked_.clear();
    asked_.clear();
    incoming_ = {};
    received_bytes_ = acknowledged_bytes_ = 0;
}

bool AssetFetcher::has_news() const {
    return acknowledged_bytes_ < received_bytes_ ||
           (!unasked_.empty() && asked_.size() < play::max_awaited_assets);
}

void AssetFetcher::add_news_to(play::Request& request) {
    if (std::exchange(acknowledged_bytes_, received_bytes_) < received_bytes_) {
        request.asset_bytes_received = received_bytes_;
    }
    while (!unasked_.empty() && asked_.size() < play::max_awaited_assets &&
           request.asset_ids.size() < play::max_assets_per_request) {
        if (missing_.contains(unasked_.front()) && asked_.insert(unasked_.front()).second) {
            request.asset_ids.push_back(unasked_.front());
        }
        unasked_.pop_front();
    }
}

Status AssetFetcher::make_room(std::uint64_t size_bytes) {
    while (kept_bytes_ + size_bytes > max_bytes_) {
        const auto spare = std::find_if(kept_.begin(), kept_.end(), [this](const Kept& each) {
            return !holds_.contains(each.id);
        });
        if (spare == kept_.end()) {
            return over_limit("asset_chunk.size_bytes", "is too much to fetch", "max_fetched_bytes",
                              max_bytes_);
        }
        store_->drop(spare->id);
        kept_bytes_ -= spare->size_bytes;
        kept_.erase(spare);
    }
    return {};
}

Status AssetFetcher::cook_incoming() {
    play::AssetChunk whole = std::exchange(incoming_, {});
    if (asset_id_of(whole.data) != whole.asset_id) {
        return fault("asset_chunk.data", "does not have the asset's id as its SHA-256");
    }
    const Result<AssetHandle> asset = store_->cook(std::move(whole.data));
    if (!asset.ok()) {
        return fault(asset.status().within("asset_chunk.data"));
    }
    store_->keep(*asset);
    kept_.push_back({whole.asset_id, whole.size_bytes});
    kept_bytes_ += whole.size_bytes;
    asked_.erase(whole.asset_id);
    if (missing_.erase(whole.asset_id) > 0) {
        holds_.at(whole.asset_id).asset = *asset;
    }
    return {};
}

}  // namespace isostep
