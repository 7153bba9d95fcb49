// Copies of a hosted world, for reads that may take longer than a tick can wait.
#pragma once

#include <memory>
#include <mutex>

#include "isostep/room/snapshot_feed.hpp"

namespace isostep::service {

/// Readers of one tick share a copy. A copy that nobody reads is used again, so bringing it up to
/// date costs only what has changed. Any thread may call it.
class Mirror {
public:
    explicit Mirror(AssetStore& assets) : assets_(assets) {}

    /// The world of one of the room's captures. Let go of it before the mirror goes.
    std::shared_ptr<const World> at(const Capture& capture);

private:
    struct Copy {
        World world;
        Moment moment{};
    };

    std::unique_ptr<Copy> exchange_spare(std::unique_ptr<Copy> copy);

    AssetStore& assets_;
    /// Held throughout a restore, so that others who want that tick wait for it.
    std::mutex latest_mutex_;
    std::weak_ptr<const Copy> latest_;
    std::mutex spare_mutex_;
    std::unique_ptr<Copy> spare_;
};

}  // namespace isostep::service
