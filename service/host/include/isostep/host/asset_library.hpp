// The one store in which all of a server's worlds find their assets, and the uploads that it keeps.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "isostep/assets.hpp"
#include "isostep/room/time.hpp"
#include "isostep/service_limits.hpp"

namespace isostep::service {

/// Any thread may call any function. A failure names no field, unless it is within an asset.
class AssetLibrary {
public:
    /// Counts against the limits until its last copy goes, which must be before the library does.
    using Reservation = std::shared_ptr<const void>;

    explicit AssetLibrary(const ServiceLimits& limits)
        : max_bytes_(limits.max_kept_asset_bytes), max_count_(limits.max_kept_assets) {}

    AssetStore& store() { return store_; }

    /// Sets aside room for an upload, before its bytes come.
    Result<Reservation> reserve(std::uint64_t size_bytes);
    /// Cooks the bytes that the room was reserved for, which is slow, and keeps the asset.
    Result<AssetHandle> add(std::string bytes, Reservation room);
    /// It lives on while anything else holds it.
    Status remove(const AssetId& id);

    /// Those that nothing else has held for so long, as far as the calls of this have seen.
    std::vector<AssetId> unused(Time now, Duration how_long);

    /// Any that lives, kept or not.
    [[nodiscard]] Result<AssetHandle> find(const AssetId& id) const;
    [[nodiscard]] bool keeps(const AssetId& id) const;
    /// Up to `count` kept assets whose ids sort after `after`, in order.
    [[nodiscard]] AssetHandles list(const AssetId& after, std::size_t count) const;

private:
    struct Kept {
        AssetHandle asset;
        Reservation room;
        std::optional<Time> unused_since{};
    };

    const std::uint64_t max_bytes_;
    const std::size_t max_count_;
    AssetStore store_;

    std::mutex room_mutex_;
    std::uint64_t reserved_bytes_ = 0;
    std::size_t reserved_count_ = 0;

    mutable std::mutex kept_mutex_;
    /// Last, since each gives its room back as it goes.
    std::map<AssetId, Kept> kept_;
};

}  // namespace isostep::service
