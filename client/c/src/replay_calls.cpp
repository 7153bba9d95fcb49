// Running a recording, or a desync's evidence, on the device.
#include "isostep/replay.hpp"
#include "scene_files.hpp"
#include "subject.hpp"

namespace isostep::c {
namespace {

struct Verdict {
    std::uint32_t kind;
    Tick tick;
    Hash hash;
    std::string summary;
};

KeptText& last_summary() {
    thread_local KeptText text;
    return text;
}

Verdict of_evidence(const Recording& evidence, const DesyncReport& report,
                    const Execution& execution) {
    const Reproduction own = require(reproduce(evidence, execution));
    if (own.diagnosis) {
        return {ISOSTEP_REPLAY_AGREES, report.tick, own.hash, own.diagnosis->summary()};
    }
    const bool is_as_replica = to_hex(own.hash) == report.client_hash;
    return {is_as_replica ? ISOSTEP_REPLAY_AS_REPLICA : ISOSTEP_REPLAY_DIFFERS, report.tick,
            own.hash, "this machine parts from the server after the phase " + own.phase};
}

Verdict of_recording(const Recording& recording, const Execution& execution) {
    const Replayed own = require(replay(recording, {.execution = execution}));
    if (own.divergence) {
        return {ISOSTEP_REPLAY_DIFFERS, own.state.tick(), own.hash,
                own.divergence->diagnosis.summary()};
    }
    return {ISOSTEP_REPLAY_AGREES, own.state.tick(), own.hash, ""};
}

}  // namespace
}  // namespace isostep::c

using namespace isostep;
using namespace isostep::c;

IsostepStatus isostep_replay(const char* file, const IsostepRules* rules, IsostepReplay* replay) {
    return guarded([&] {
        write_struct(replay, {}, "replay");
        Equipment equipment(1, rules);
        const Recording recording = require(Recording::open(path_of(&given(file, "file"))));
        const std::optional<RecordedDesync>& desync = recording.info().desync;
        const Verdict verdict = desync
                                    ? of_evidence(recording, desync->report, equipment.execution())
                                    : of_recording(recording, equipment.execution());
        KeptText& summary = last_summary();
        summary.set({verdict.summary});
        write_struct(replay, {0, verdict.kind, verdict.tick, verdict.hash, summary.c_str()},
                     "replay");
    });
}
