#pragma once

#include <map>
#include <memory>
#include <vector>

#include "assets/asset.hpp"
#include "state/arrays.hpp"

namespace isostep {

/// The assets that a world's shapes use. Each stays for as long as a shape holds its index.
class Assets {
public:
    struct Table {
        /// A free index has null.
        AssetHandles by_index;
        std::vector<std::uint32_t> free_indices;
        std::map<AssetKey, std::uint32_t> indices;
    };

    [[nodiscard]] const Asset& operator[](std::uint32_t index) const {
        return *table_->by_index[index];
    }
    /// Null if absent.
    [[nodiscard]] AssetHandle find(const AssetKey& key) const;
    [[nodiscard]] const Table& table() const { return *table_; }
    /// Only for one that has just been saved, which no change will touch.
    [[nodiscard]] const std::shared_ptr<const Table>& shared_table() const { return table_; }

    std::uint32_t acquire(const AssetHandle& asset);
    void release(std::uint32_t index);

    template <class Archive>
    void transfer(Archive& archive) {
        archive(table_, uses_);
        own_table_ = nullptr;
    }

private:
    /// Saves share the table, so the first change after one copies it.
    Table& edit_table();

    std::shared_ptr<const Table> table_ = std::make_shared<Table>();
    /// The table, while no save shares it.
    Table* own_table_ = nullptr;
    PagedArray<std::uint32_t> uses_;
};

/// Those of the table and the others, each once and in id order.
AssetHandles assets_of(const Assets::Table& table, const AssetHandles& others = {});

}  // namespace isostep
