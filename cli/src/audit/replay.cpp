// isostep replay: runs a recording again, and checks every hash.
#include "isostep/replay.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>

#include "audit/report_text.hpp"
#include "isostep/files.hpp"
#include "isostep/printable.hpp"
#include "json.hpp"
#include "subcommands.hpp"

namespace isostep::cli {
namespace {

using namespace std::chrono_literals;

/// On standard error: a line that changes on a terminal, and else a new one now and then.
class Progress {
public:
    Progress() = default;
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { std::fputs(shown_ && is_terminal_ ? "\r\x1b[K" : "", stderr); }

    void show(Tick tick, std::uint64_t done, std::uint64_t total) {
        const auto now = std::chrono::steady_clock::now();
        if (now - shown_at_ >= (is_terminal_ ? 100ms : 2000ms)) {
            shown_at_ = now;
            shown_ = true;
            fmt::print(stderr, "tick {}, {}% of {}{}", tick, 100 * done / total, total,
                       is_terminal_ ? "\r" : "\n");
        }
    }

private:
    bool is_terminal_ = isatty(STDERR_FILENO) != 0;
    bool shown_ = false;
    std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
};

void print_info(const RecordingInfo& info, bool json) {
    if (json) {
        std::string parts;
        for (const RecordingPart& part : info.parts) {
            parts += fmt::format(
                R"({}{{"number": {}, "epoch": {}, "first_tick": {}, "last_tick": {}, "snapshot_ticks": {}}})",
                parts.empty() ? "" : ", ", part.number, part.epoch, part.first_tick, part.last_tick,
                to_json(part.snapshot_ticks));
        }
        fmt::print(R"({{"world_id": {}, "build": {}, "whole": {}, "parts": [{}], "desync": {}}})"
                   "\n",
                   to_json(info.world_id), to_json(info.build), info.whole, parts,
                   info.desync ? to_json(info.desync->report) : "null");
        return;
    }
    fmt::print("world {}\nmade by {}\n", printable(info.world_id), describe(info.build));
    for (const RecordingPart& part : info.parts) {
        fmt::print("part {}  epoch {}  ticks {} to {}  snapshots {}\n", part.number, part.epoch,
                   part.first_tick, part.last_tick, part.snapshot_ticks.size());
    }
    if (info.desync) {
        fmt::print("\n");
        print(describe(info.desync->report));
    }
}

/// An evidence file holds a divergence, whichever side this machine takes.
Exit replay_evidence(const Recording& recording, const Execution& execution, bool json) {
    const Result<Reproduction> own = reproduce(recording, execution);
    if (!own.ok()) {
        return fail(Exit::bad_input, own.status());
    }
    DesyncReport report = recording.info().desync.value().report;
    const std::string hash = to_hex(own->hash);
    const bool same = own->diagnosis && own->diagnosis->cause == report.diagnosis.cause &&
                      to_json(own->diagnosis->differences) == to_json(report.diagnosis.differences);
    const char* side = hash == report.client_hash ? "replica" : "neither";
    side = hash == report.server_hash ? "server" : side;
    if (json) {
        fmt::print(
            R"({{"tick": {}, "hash": "{}", "agrees_with": "{}", "phase": {}, "reproduced": {}, "desync": {}}})"
            "\n",
            report.tick, hash, side, to_json(own->phase), same, to_json(report));
        return Exit::divergence;
    }
    print(describe(report));
    fmt::print("\nThis machine: {}\n", describe(this_build(execution)));
    if (own->diagnosis) {
        fmt::print(
            "It gets the server's hash, {}. From that and the replica's testimony it finds {}.\n",
            hash,
            same ? "the same cause and fields"
                 : "otherwise: " + printable(own->diagnosis->summary()));
    } else {
        fmt::print("It gets {}, which is {}. It first parts from the server after the phase {}.\n",
                   hash, hash == report.client_hash ? "the replica's hash" : "neither's hash",
                   own->phase);
    }
    return Exit::divergence;
}

void print_result(const Replayed& replayed, bool json) {
    if (json) {
        fmt::print(
            R"({{"tick": {}, "hash": "{}", "verified_ticks": {}, "ran_rules": {}, "divergence": {}}})"
            "\n",
            replayed.state.tick(), to_hex(replayed.hash),
            replayed.ticks - (replayed.divergence ? 1 : 0), replayed.ran_rules,
            replayed.divergence ? "{" + json_members(replayed.divergence) + "}" : "null");
    } else if (replayed.divergence) {
        print(describe(*replayed.divergence, {"recorded", "here"}));
    } else {
        fmt::print("tick {}  hash {}  verified {} ticks{}\n", replayed.state.tick(),
                   to_hex(replayed.hash), replayed.ticks,
                   replayed.ran_rules ? ", with the game's rules" : "");
    }
}

}  // namespace

Exit run_replay(const ReplayFlags& flags) {
    const Result<Recording> recording = Recording::open(flags.file);
    if (!recording.ok()) {
        return fail(Exit::bad_input, recording.status());
    }
    if (!recording->info().whole) {
        warn({Code::data_loss, flags.file, "was never finished, so this is its intact start"});
    }
    if (flags.info) {
        print_info(recording->info(), flags.json);
        return Exit::success;
    }
    ThreadPool pool(flags.workers);
    const Execution execution{.tasks = &pool, .simd = flags.simd, .rules = flags.rules};
    const bool is_evidence = recording->info().desync.has_value();
    if (is_evidence && (flags.from || flags.to || flags.part)) {
        return fail(Exit::bad_input,
                    {Code::invalid_argument, flags.file,
                     "is the evidence of one tick, so --from, --to and --part do not apply"});
    }
    if (is_evidence && flags.snapshot.empty()) {
        return replay_evidence(*recording, execution, flags.json);
    }
    const Result<Replayed> replayed = [&] {
        Progress progress;
        return replay(*recording,
                      {execution, flags.from, flags.to, flags.part,
                       [&](const World& world, std::uint64_t done, std::uint64_t total) {
                           progress.show(world.tick(), done, total);
                       }});
    }();
    if (!replayed.ok()) {
        return fail(Exit::bad_input, replayed.status());
    }
    if (const Status status = flags.snapshot.empty()
                                  ? Status{}
                                  : write_snapshot(flags.snapshot, replayed->state.snapshot());
        !status.ok()) {
        return fail_call(status);
    }
    if (is_evidence) {
        return replay_evidence(*recording, execution, flags.json);
    }
    print_result(*replayed, flags.json);
    return replayed->divergence ? Exit::divergence : Exit::success;
}

}  // namespace isostep::cli
