// Immutable geometry, addressed by its content and shared between shapes, saves and worlds.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "isostep/status.hpp"
#include "state/arrays.hpp"
#include "state/records.hpp"

namespace isostep {

struct Asset {
    AssetRecord record;
    std::shared_ptr<const Polytope> polytope;
};

/// The assets that a world's shapes use. Each stays for as long as a shape holds its handle.
class Assets {
public:
    [[nodiscard]] const Asset& operator[](std::uint32_t handle) const {
        return *table_->by_handle[handle];
    }
    /// Null if absent.
    [[nodiscard]] std::shared_ptr<const Asset> find(const AssetId& id) const;
    /// In id order.
    [[nodiscard]] std::vector<AssetRecord> records() const;

    std::uint32_t acquire(const std::shared_ptr<const Asset>& asset);
    void release(std::uint32_t handle);

    template <class Archive>
    void transfer(Archive& archive) {
        archive(table_, uses_);
        own_table_ = nullptr;
    }

private:
    struct Table {
        std::vector<std::shared_ptr<const Asset>> by_handle;
        std::vector<std::uint32_t> free_handles;
        std::map<AssetId, std::uint32_t> handles;
    };

    /// Saves share the table, so the first change after one copies it.
    Table& edit_table();

    std::shared_ptr<const Table> table_ = std::make_shared<Table>();
    /// The table, while no save shares it.
    Table* own_table_ = nullptr;
    PagedArray<std::uint32_t> uses_;
};

/// Turns hulls into assets, and cooks each distinct one at most once.
class AssetCooker {
public:
    /// Reuses what `cooked` has, which must outlive this.
    explicit AssetCooker(const Assets& cooked) : cooked_(&cooked) {}

    Result<std::shared_ptr<const Asset>> cook(const Hull& hull);

private:
    const Assets* cooked_;
    std::map<AssetId, std::shared_ptr<const Asset>> fresh_;
};

}  // namespace isostep
