#include "state/assets.hpp"

#include <string_view>

#include "geometry/hull_cooking.hpp"
#include "state/sha256.hpp"

namespace isostep {
namespace {

/// The SHA-256 of the kind's name and the points' bits.
AssetId id_of(const Hull& hull) {
    constexpr std::string_view kind = "hull";
    const auto prefix = std::as_bytes(std::span<const char>(kind.data(), kind.size()));
    const auto points = std::as_bytes(std::span<const Vec3>(hull.points));
    std::vector<std::byte> content(prefix.size() + points.size());
    std::copy(points.begin(), points.end(),
              std::copy(prefix.begin(), prefix.end(), content.begin()));
    return sha256(content);
}

}  // namespace

std::shared_ptr<const Asset> Assets::find(const AssetId& id) const {
    const auto found = table_->handles.find(id);
    return found == table_->handles.end() ? nullptr : table_->by_handle[found->second];
}

std::vector<AssetRecord> Assets::records() const {
    std::vector<AssetRecord> all;
    all.reserve(table_->handles.size());
    for (const auto& [id, handle] : table_->handles) {
        all.push_back((*this)[handle].record);
    }
    return all;
}

std::uint32_t Assets::acquire(const std::shared_ptr<const Asset>& asset) {
    if (const auto found = table_->handles.find(asset->record.id); found != table_->handles.end()) {
        ++uses_.edit(found->second);
        return found->second;
    }
    Table& table = edit_table();
    if (table.free_handles.empty()) {
        table.free_handles.push_back(uses_.size());
        table.by_handle.emplace_back();
        uses_.push_back(0);
    }
    const std::uint32_t handle = table.free_handles.back();
    table.free_handles.pop_back();
    table.by_handle[handle] = asset;
    table.handles.emplace(asset->record.id, handle);
    uses_.edit(handle) = 1;
    return handle;
}

void Assets::release(std::uint32_t handle) {
    if (--uses_.edit(handle) == 0) {
        Table& table = edit_table();
        table.handles.erase(table.by_handle[handle]->record.id);
        table.by_handle[handle] = nullptr;
        table.free_handles.push_back(handle);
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

Result<std::shared_ptr<const Asset>> AssetCooker::cook(const Hull& hull) {
    const AssetId id = id_of(hull);
    if (std::shared_ptr<const Asset> known = cooked_->find(id)) {
        return known;
    }
    if (const auto found = fresh_.find(id); found != fresh_.end()) {
        return found->second;
    }
    const auto polytope = cook_hull(hull.points);
    if (!polytope.ok()) {
        return polytope.status().within("hull.points");
    }
    return fresh_[id] = std::make_shared<const Asset>(Asset{{id, hull}, *polytope});
}

}  // namespace isostep
