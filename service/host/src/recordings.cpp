#include "isostep/host/recordings.hpp"

#include "isostep/recording_writer.hpp"

namespace isostep::service {

Result<std::string> recording_of(const std::string& world_id, const Stretch& stretch,
                                 const Execution& execution) {
    RecordingWriter writer({world_id, this_build(execution)});
    writer.start_part(stretch.epoch(), stretch.first_tick());
    auto checkpoint = stretch.checkpoints.begin();
    for (Tick tick = stretch.first_tick(); tick <= stretch.last_tick; ++tick) {
        if (tick != stretch.first_tick()) {
            for (const AssetId& id : assets_named_by(*decode_frame(stretch.frame(tick)))) {
                const AssetHandle asset = execution.assets->find(id);
                if (!asset) {
                    return Status{Code::failed_precondition, "first_tick",
                                  "must be well after tick " + std::to_string(tick) +
                                      ", whose frame names the asset " + id +
                                      ", which has been deleted"};
                }
                writer.add_assets({asset});
            }
            writer.add_frame(stretch.hash(tick), stretch.frame(tick));
        }
        if (checkpoint != stretch.checkpoints.end() && checkpoint->tick == tick) {
            writer.add_assets(checkpoint->save->assets());
            writer.add_snapshot(checkpoint->hash,
                                checkpoint->save->snapshot(SnapshotAssets::named));
            ++checkpoint;
        }
    }
    return writer.finish_in_memory();
}

Result<std::string> evidence_of(const DesyncRegistry::Entry& entry) {
    const DesyncReport& report = entry.report;
    if (!entry.evidence) {
        return Status{
            Code::failed_precondition, "",
            report.open
                ? "is still being looked into"
                : "has no evidence: it was not examined, or max_evidence_bytes was reached"};
    }
    const Evidence& evidence = *entry.evidence;
    RecordingWriter writer({report.world_id, report.server_build});
    writer.start_part(report.epoch, report.tick - 1);
    writer.add_assets(evidence.assets);
    writer.add_snapshot(evidence.snapshot_hash, evidence.snapshot);
    writer.add_frame(evidence.hash, evidence.frame);
    writer.add_desync(report, evidence.transcript);
    return writer.finish_in_memory();
}

}  // namespace isostep::service
