#include "isostep/host/asset_library.hpp"

#include <utility>

#include "isostep/play_messages.hpp"
#include "isostep/room/over_limit.hpp"

namespace isostep::service {

Result<AssetLibrary::Reservation> AssetLibrary::reserve(std::uint64_t size_bytes) {
    if (size_bytes > limits::max_asset_bytes) {
        return over_limit("", "is too large for an asset", "max_asset_bytes",
                          limits::max_asset_bytes);
    }
    {
        const std::lock_guard lock(room_mutex_);
        if (reserved_bytes_ + size_bytes > max_bytes_) {
            return over_limit("", "is more than the server has room for", "max_kept_asset_bytes",
                              max_bytes_);
        }
        if (reserved_count_ >= max_count_) {
            return over_limit("", "is one asset too many", "max_kept_assets", max_count_);
        }
        reserved_bytes_ += size_bytes;
        ++reserved_count_;
    }
    return Reservation(nullptr, [this, size_bytes](const void* /*nothing*/) {
        const std::lock_guard lock(room_mutex_);
        reserved_bytes_ -= size_bytes;
        --reserved_count_;
    });
}

Result<AssetHandle> AssetLibrary::add(std::string bytes, Reservation room) {
    Result<AssetHandle> asset = store_.cook(std::move(bytes));
    if (asset.ok()) {
        const std::lock_guard lock(kept_mutex_);
        kept_.try_emplace(info_of(**asset).id, Kept{*asset, std::move(room)})
            .first->second.unused_since.reset();
    }
    return asset;
}

Status AssetLibrary::remove(const AssetId& id) {
    if (Status status = check_asset_id(id); !status.ok()) {
        return status;
    }
    std::unique_lock lock(kept_mutex_);
    const auto node = kept_.extract(id);
    lock.unlock();
    return node.empty() ? Status{Code::not_found, "", "no asset " + id + " is kept"} : Status{};
}

std::vector<AssetId> AssetLibrary::unused(Time now, Duration how_long) {
    std::vector<AssetId> ids;
    const std::lock_guard lock(kept_mutex_);
    for (auto& [id, kept] : kept_) {
        kept.unused_since = kept.asset.use_count() == 1
                                ? std::optional(kept.unused_since.value_or(now))
                                : std::nullopt;
        if (kept.unused_since && now - *kept.unused_since >= how_long) {
            ids.push_back(id);
        }
    }
    return ids;
}

Result<AssetHandle> AssetLibrary::find(const AssetId& id) const {
    if (Status status = check_asset_id(id); !status.ok()) {
        return status;
    }
    if (AssetHandle asset = store_.find(id)) {
        return asset;
    }
    return Status{Code::not_found, "", "there is no asset " + id};
}

bool AssetLibrary::keeps(const AssetId& id) const {
    const std::lock_guard lock(kept_mutex_);
    return kept_.contains(id);
}

AssetHandles AssetLibrary::list(const AssetId& after, std::size_t count) const {
    AssetHandles assets;
    const std::lock_guard lock(kept_mutex_);
    for (auto next = kept_.upper_bound(after); next != kept_.end() && assets.size() < count;
         ++next) {
        assets.push_back(next->second.asset);
    }
    return assets;
}

}  // namespace isostep::service
