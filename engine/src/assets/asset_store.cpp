#include <map>
#include <mutex>

#include "assets/asset_cooking.hpp"
#include "tasks/float_environment.hpp"

namespace isostep {

struct AssetStore::Shelves {
    std::mutex mutex;
    std::map<AssetKey, std::weak_ptr<const Asset>> living;
    std::map<AssetKey, AssetHandle> kept;
    /// The entries of assets that have died are swept out once there are this many in all.
    std::size_t sweep_at = 64;

    AssetHandle find(const AssetKey& key) {
        const std::scoped_lock lock(mutex);
        const auto found = living.find(key);
        return found == living.end() ? nullptr : found->second.lock();
    }

    /// Of two threads that cooked one asset at once, both go on with the first's.
    AssetHandle share(const AssetHandle& asset) {
        const std::scoped_lock lock(mutex);
        if (living.size() >= sweep_at) {
            for (auto entry = living.begin(); entry != living.end();) {
                entry = entry->second.expired() ? living.erase(entry) : std::next(entry);
            }
            sweep_at = 64 + 2 * living.size();
        }
        std::weak_ptr<const Asset>& entry = living[asset->key];
        if (AssetHandle first = entry.lock()) {
            return first;
        }
        entry = asset;
        return asset;
    }
};

AssetStore::AssetStore() : shelves_(std::make_unique<Shelves>()) {}
AssetStore::~AssetStore() = default;

Result<AssetId> AssetStore::add(const AssetDef& definition) {
    const Result<AssetHandle> asset = cook(encode_asset(definition));
    if (!asset.ok()) {
        return asset.status();
    }
    keep(*asset);
    return (*asset)->info.id;
}

Result<AssetHandle> AssetStore::cook(std::string bytes) {
    if (bytes.size() > limits::max_asset_bytes) {
        return Status{Code::invalid_argument, "",
                      "has " + std::to_string(bytes.size()) +
                          " bytes, and the limit max_asset_bytes is " +
                          std::to_string(limits::max_asset_bytes)};
    }
    const AssetKey key = key_of_bytes(bytes);
    if (AssetHandle known = shelves_->find(key)) {
        return known;
    }
    const FloatEnvironment environment;
    const Result<AssetHandle> cooked = cook_asset(key, std::move(bytes), *this);
    return cooked.ok() ? Result<AssetHandle>(shelves_->share(*cooked)) : cooked;
}

AssetHandle AssetStore::find(std::string_view id) const {
    const std::optional<AssetKey> key = parse_asset_id(id);
    return key ? shelves_->find(*key) : nullptr;
}

void AssetStore::keep(const AssetHandle& asset) {
    const AssetHandle shared = shelves_->share(asset);
    const std::scoped_lock lock(shelves_->mutex);
    shelves_->kept.emplace(shared->key, shared);
}

bool AssetStore::drop(std::string_view id) {
    const std::optional<AssetKey> key = parse_asset_id(id);
    // Freed, if this is its last handle, only once the lock is given back.
    const AssetHandle asset = find(id);
    const std::scoped_lock lock(shelves_->mutex);
    return key && shelves_->kept.erase(*key) > 0;
}

AssetHandles AssetStore::kept() const {
    const std::scoped_lock lock(shelves_->mutex);
    return handles_of(shelves_->kept);
}

}  // namespace isostep
