#include "isostep/room/examination.hpp"

#include <utility>

namespace isostep::service {

Examination examine(const AuditOrder& order, const Execution& execution) {
    const Stretch& stretch = order.stretch;
    const Tick tick = stretch.last_tick;
    Result<World> world = stretch.world_at(tick - 1, execution);
    if (!world.ok()) {
        return {order.number, world.status()};
    }
    Evidence evidence{.snapshot = world->snapshot(SnapshotAssets::named),
                      .snapshot_hash = world->hash(),
                      .frame = std::string(stretch.frame(tick)),
                      .hash = stretch.hash(tick),
                      .assets = world->assets()};
    const Frame frame = *decode_frame(evidence.frame);
    for (const AssetId& id : assets_named_by(frame)) {
        if (AssetHandle asset =
                execution.assets != nullptr ? execution.assets->find(id) : nullptr) {
            evidence.assets.push_back(std::move(asset));
        }
    }
    Result<audit::Retrial> retrial = audit::retry(*world, execution, frame);
    if (!retrial.ok()) {
        return {order.number, retrial.status()};
    }
    const audit::Dispute dispute{stretch.hash(tick - 1), evidence.hash, order.client_hash,
                                 this_build(execution), order.client_build};
    return {order.number, {}, audit::Inquiry(*std::move(retrial), dispute), std::move(evidence)};
}

}  // namespace isostep::service
