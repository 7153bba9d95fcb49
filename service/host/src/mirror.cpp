#include "isostep/host/mirror.hpp"

#include <utility>

namespace isostep::service {

std::shared_ptr<const World> Mirror::at(const Capture& capture) {
    const std::lock_guard lock(latest_mutex_);
    if (const auto latest = latest_.lock(); latest && latest->moment == capture.moment()) {
        return {latest, &latest->world};
    }
    std::unique_ptr<Copy> copy = exchange_spare(nullptr);
    if (!copy) {
        copy = std::make_unique<Copy>(Copy{*World::create({}, {.assets = &assets_})});
    }
    if (copy->moment != capture.moment()) {
        copy->world.restore(*capture.save);
        copy->moment = capture.moment();
    }
    const std::shared_ptr<Copy> shared(
        copy.release(), [this](Copy* unread) { exchange_spare(std::unique_ptr<Copy>(unread)); });
    latest_ = shared;
    return {shared, &shared->world};
}

std::unique_ptr<Mirror::Copy> Mirror::exchange_spare(std::unique_ptr<Copy> copy) {
    const std::lock_guard lock(spare_mutex_);
    return std::exchange(spare_, std::move(copy));
}

}  // namespace isostep::service
