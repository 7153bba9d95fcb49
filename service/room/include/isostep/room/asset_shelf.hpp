// The assets that past frames named. The world may have let them go by the time that a replica
// reaches those frames and asks.
#pragma once

#include <map>
#include <set>

#include "isostep/room/output.hpp"

namespace isostep::service {

class AssetShelf {
public:
    explicit AssetShelf(std::uint64_t max_bytes) : max_bytes_(max_bytes) {}

    /// Beyond the limit, those that were named longest ago go, but none of this frame's.
    void add(const AssetHandles& assets, Moment frame);
    /// Lets go of those that no frame after `passed` named.
    void release(Moment passed);

    [[nodiscard]] bool empty() const { return entries_.empty(); }
    /// Null if absent.
    [[nodiscard]] AssetHandle find(const AssetId& id) const;

private:
    struct Entry {
        AssetHandle asset;
        Moment last_named;
    };

    void drop_oldest();

    std::uint64_t max_bytes_;
    std::uint64_t bytes_ = 0;
    std::map<AssetId, Entry> entries_;
    std::set<std::pair<Moment, AssetId>> by_age_;
};

/// Looks in a list that is in id order. Null if absent.
AssetHandle find_asset(const AssetHandles& assets, const AssetId& id);

}  // namespace isostep::service
