#include "isostep/room/asset_shelf.hpp"

#include <algorithm>

namespace isostep::service {

void AssetShelf::add(const AssetHandles& assets, Moment frame) {
    for (const AssetHandle& asset : assets) {
        const AssetInfo& info = info_of(*asset);
        const auto [entry, fresh] = entries_.try_emplace(info.id, Entry{asset, frame});
        if (fresh) {
            bytes_ += info.size_bytes;
        } else {
            by_age_.erase({std::exchange(entry->second.last_named, frame), info.id});
        }
        by_age_.emplace(frame, info.id);
    }
    while (!assets.empty() && bytes_ > max_bytes_ && by_age_.begin()->first < frame) {
        drop_oldest();
    }
}

void AssetShelf::release(Moment passed) {
    while (!by_age_.empty() && by_age_.begin()->first <= passed) {
        drop_oldest();
    }
}

AssetHandle AssetShelf::find(const AssetId& id) const {
    const auto found = entries_.find(id);
    return found == entries_.end() ? nullptr : found->second.asset;
}

void AssetShelf::drop_oldest() {
    const auto entry = entries_.extract(by_age_.begin()->second);
    bytes_ -= info_of(*entry.mapped().asset).size_bytes;
    by_age_.erase(by_age_.begin());
}

AssetHandle find_asset(const AssetHandles& assets, const AssetId& id) {
    const auto found =
        std::partition_point(assets.begin(), assets.end(),
                             [&](const AssetHandle& each) { return info_of(*each).id < id; });
    return found != assets.end() && info_of(**found).id == id ? *found : nullptr;
}

}  // namespace isostep::service
