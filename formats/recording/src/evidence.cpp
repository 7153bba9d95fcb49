// Holds the audit of an evidence file again, with this machine in the server's place.
#include "isostep/audit/inquiry.hpp"
#include "isostep/replay.hpp"
#include "isostep/trace.hpp"
#include "playback.hpp"

namespace isostep {
namespace {

Result<Diagnosis> diagnose(audit::Inquiry inquiry, const play::Transcript& transcript) {
    if (transcript.testimony) {
        if (const Status status = check(*transcript.testimony); !status.ok()) {
            return status.within("testimony");
        }
        inquiry.hear(*transcript.testimony);
    }
    for (const play::AuditAnswer& answer : transcript.answers) {
        if (const Status status = inquiry.hear(answer); !status.ok()) {
            return status.within("answers");
        }
    }
    return inquiry.diagnosis();
}

}  // namespace

Result<Reproduction> reproduce(const Recording& evidence, const Execution& execution) {
    const std::optional<RecordedDesync>& desync = evidence.info().desync;
    if (!desync) {
        return Status{Code::failed_precondition, evidence.name(), "holds no desync"};
    }
    recording::Playback playback(evidence, execution);
    if (Status status = playback.prepare(); !status.ok()) {
        return status;
    }
    const RecordingPart& part = evidence.info().parts.back();
    const DesyncReport& report = desync->report;
    Result<World> world = playback.load(part, report.tick - 1);
    const auto recorded = playback.frame(part, report.tick);
    if (!world.ok() || !recorded.ok()) {
        return world.ok() ? recorded.status() : world.status();
    }
    const audit::Dispute dispute{world->hash(), recorded->second,
                                 from_hex(report.client_hash).value_or(0), report.server_build,
                                 report.client_build};
    Result<audit::Retrial> retrial = audit::retry(*world, playback.execution(), recorded->first);
    if (!retrial.ok()) {
        return playback.at(report.tick, retrial.status());
    }
    Reproduction own{retrial->account.rerun_hash};
    if (own.hash != dispute.server_hash) {
        const auto phase = first_differing_phase(desync->transcript.server.phase_hashes,
                                                 retrial->account.phase_hashes);
        own.phase = phase ? phase_name(*phase) : "";
        return own;
    }
    Result<Diagnosis> diagnosis = diagnose({*std::move(retrial), dispute}, desync->transcript);
    if (!diagnosis.ok()) {
        return playback.at(report.tick, diagnosis.status());
    }
    own.diagnosis = *std::move(diagnosis);
    return own;
}

}  // namespace isostep
