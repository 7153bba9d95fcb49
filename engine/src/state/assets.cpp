#include "state/assets.hpp"

namespace isostep {

AssetHandles assets_of(const Assets::Table& table, const AssetHandles& others) {
    std::map<AssetKey, AssetHandle> all;
    for (const auto& [key, index] : table.indices) {
        all.emplace_hint(all.end(), key, table.by_index[index]);
    }
    for (const AssetHandle& asset : others) {
        all.emplace(asset->key, asset);
    }
    return handles_of(all);
}

AssetHandle Assets::find(const AssetKey& key) const {
    const auto found = table_->indices.find(key);
    return found == table_->indices.end() ? nullptr : table_->by_index[found->second];
}

std::uint32_t Assets::acquire(const AssetHandle& asset) {
    if (const auto found = table_->indices.find(asset->key); found != table_->indices.end()) {
        ++uses_.edit(found->second);
        return found->second;
    }
    Table& table = edit_table();
    if (table.free_indices.empty()) {
        table.free_indices.push_back(uses_.size());
        table.by_index.emplace_back();
        uses_.push_back(0);
    }
    const std::uint32_t index = table.free_indices.back();
    table.free_indices.pop_back();
    table.by_index[index] = asset;
    table.indices.emplace(asset->key, index);
    uses_.edit(index) = 1;
    return index;
}

void Assets::release(std::uint32_t index) {
    if (--uses_.edit(index) == 0) {
        Table& table = edit_table();
        table.indices.erase(table.by_index[index]->key);
        table.by_index[index] = nullptr;
        table.free_indices.push_back(index);
    }
}

Assets::Table& Assets::edit_table() {
    if (own_table_ == nullptr) {
        auto copy = std::make_shared<Table>(*table_);
        own_table_ = copy.get();
        table_ = std::move(copy);
    }
    return *own_table_;
}

}  // namespace isostep
