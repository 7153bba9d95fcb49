#include "isostep/file_diff.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "database.hpp"
#include "file_kind.hpp"
#include "isostep/replay.hpp"

namespace isostep {
namespace {

recording::FileKind kind_or_other(const std::filesystem::path& path) {
    const auto kind =
        recording::guarded("", [&] { return Result(recording::kind_of(path, false)); });
    return kind.ok() ? *kind : recording::FileKind::other;
}

/// A recording, or a snapshot that stands for one with a single tick of any epoch.
class Side {
public:
    static Result<Side> open(const std::filesystem::path& path) {
        Side side;
        if (const recording::FileKind kind = kind_or_other(path);
            kind == recording::FileKind::recording || kind == recording::FileKind::other_database) {
            Result<Recording> recording = Recording::open(path);
            if (!recording.ok()) {
                return recording.status();
            }
            side.parts = side.recording_.emplace(*std::move(recording)).info().parts;
            side.version = side.recording_->info().build.simulation_version;
            return side;
        }
        Result<Inventory> state =
            recording::guarded(path.string(), [&] { return read_snapshot(path); });
        if (!state.ok()) {
            return state.status();
        }
        side.parts = {{1, 0, state->tick(), state->tick(), {state->tick()}}};
        side.version = state->simulation_version();
        side.snapshot = *std::move(state);
        return side;
    }

    [[nodiscard]] Result<RecordedTick> tick(const RecordingPart& part, Tick tick) const {
        if (recording_) {
            return recording_->tick(part, tick);
        }
        return RecordedTick{version == simulation_version ? snapshot->hash()
                                                          : snapshot->stated_hash()};
    }

    /// From a snapshot of that tick, or else by a replay that gives the recorded hashes.
    [[nodiscard]] std::optional<Inventory> state(const RecordingPart& part, Tick tick,
                                                 const Execution& execution) const {
        if (!recording_) {
            return snapshot;
        }
        if (const Result<std::string> stored = recording_->snapshot(part, tick); stored.ok()) {
            Result<Inventory> state = Inventory::of_snapshot(*stored);
            return state.ok() ? std::optional(*std::move(state)) : std::nullopt;
        }
        const Result<Replayed> replayed = replay(*recording_, {execution, tick, tick, part.number});
        if (!replayed.ok() || replayed->divergence) {
            return std::nullopt;
        }
        World world;
        world.restore(replayed->state);
        return Inventory(world);
    }

    std::vector<RecordingPart> parts;
    std::uint32_t version = 0;
    std::optional<Inventory> snapshot;

private:
    static Result<Inventory> read_snapshot(const std::filesystem::path& path) {
        using recording::Failure;
        if (recording::kind_of(path) == recording::FileKind::empty) {
            throw Failure(Code::data_loss, "is empty");
        }
        Result<Inventory> state = recording::read_snapshot(path);
        if (!state.ok()) {
            throw Failure(state.status().code,
                          "is no recording, and as a " + state.status().to_string());
        }
        return state;
    }

    std::optional<Recording> recording_;
};

/// A shape that has none has an id of zeros.
bool names_asset(const std::optional<FieldValue>& id) {
    return id && id->text.find_first_not_of('0') != std::string::npos;
}

/// A part of each, and a tick that both have.
struct Place {
    const RecordingPart& first;
    const RecordingPart& second;
    Tick tick;
};

class Comparison {
public:
    Comparison(const Side& first, const Side& second, const Execution& execution)
        : first_(first), second_(second), execution_(execution) {}

    /// Keeps the earliest divergence of all the parts that it is given.
    Status compare(const RecordingPart& a, const RecordingPart& b) {
        const bool any_tick = first_.snapshot && second_.snapshot;
        const Tick last = any_tick ? a.last_tick : std::min(a.last_tick, b.last_tick);
        for (Tick tick = any_tick ? a.first_tick : std::max(a.first_tick, b.first_tick);
             tick <= last && (!result.divergence || tick < result.divergence->tick); ++tick) {
            const Result<RecordedTick> ours = first_.tick(a, tick);
            const Result<RecordedTick> theirs = second_.tick(b, tick);
            if (!ours.ok() || !theirs.ok()) {
                return ours.ok() ? theirs.status() : ours.status();
            }
            ++result.compared_ticks;
            result.tick = tick;
            if (ours->hash != theirs->hash) {
                result.divergence = {tick, ours->hash, theirs->hash,
                                     diagnose({a, b, tick}, *ours, *theirs)};
            }
            if (tick == last) {
                break;  // It may be the greatest number.
            }
        }
        return {};
    }

    FileDiff result;

private:
    [[nodiscard]] Diagnosis diagnose(const Place& place, const RecordedTick& ours,
                                     const RecordedTick& theirs) const {
        Diagnosis diagnosis;
        Diagnosis of_frames;
        if (!ours.frame.empty() && !theirs.frame.empty()) {
            compare_frames(ours, theirs, of_frames);
        } else if (place.first.last_tick != place.second.last_tick && first_.snapshot &&
                   second_.snapshot) {
            of_frames.findings.push_back(
                "The first is of tick " + std::to_string(place.first.last_tick) +
                ", and the second of tick " + std::to_string(place.second.last_tick) + ".");
        } else if (!first_.snapshot && !second_.snapshot) {
            of_frames.findings.emplace_back("They differ from the first tick that both have.");
        }
        compare_states(place, diagnosis);
        diagnosis.add(of_frames.differences);
        diagnosis.findings.insert(diagnosis.findings.begin(), of_frames.findings.begin(),
                                  of_frames.findings.end());
        diagnosis.cause = of_frames.cause;
        const auto is_of_asset = [](const Difference& each) {
            return each.field == "asset_id" && names_asset(each.first) && names_asset(each.second);
        };
        if (of_frames.cause != Cause::frames && first_.version != second_.version) {
            diagnosis.cause = Cause::version;
            diagnosis.findings.push_back("The first is of simulation version " +
                                         std::to_string(first_.version) + ", and the second of " +
                                         std::to_string(second_.version) + ".");
        } else if (diagnosis.cause == Cause::undecided &&
                   std::any_of(diagnosis.differences.begin(), diagnosis.differences.end(),
                               is_of_asset)) {
            diagnosis.cause = Cause::asset;
            diagnosis.findings.emplace_back("A shape has another asset in each.");
        }
        return diagnosis;
    }

    static void compare_frames(const RecordedTick& ours, const RecordedTick& theirs,
                               Diagnosis& diagnosis) {
        const Result<Frame> a = decode_frame(ours.frame);
        const Result<Frame> b = decode_frame(theirs.frame);
        if (!a.ok() || !b.ok()) {
            return;
        }
        diagnosis.add(diff(*a, *b));
        const std::string lead =
            diagnosis.differences.empty() ? "" : diagnosis.differences.front().field;
        if (lead.empty()) {
            diagnosis.findings.emplace_back(
                "They agreed on the tick before, and have the same frame.");
        } else if (!lead.starts_with("rule_commands")) {
            diagnosis.cause = Cause::frames;
            diagnosis.findings.emplace_back(
                "They agreed on the tick before, and have different frames.");
        } else {
            // What the rules do after the step may only follow from a step that differed.
            diagnosis.cause =
                lead.starts_with("rule_commands.before_step") ? Cause::rules : Cause::undecided;
            diagnosis.findings.emplace_back(
                "They have the same frame, but their rules gave different commands.");
        }
    }

    /// At the tick itself if both states can be had, and else at the next snapshot at which they
    /// can.
    void compare_states(const Place& place, Diagnosis& diagnosis) const {
        constexpr std::size_t most_tries = 4;
        std::vector<Tick> ticks{place.tick};
        for (const RecordingPart* part : {&place.first, &place.second}) {
            std::copy_if(part->snapshot_ticks.begin(), part->snapshot_ticks.end(),
                         std::back_inserter(ticks), [&](Tick tick) {
                             return tick > place.tick && place.first.has(tick) &&
                                    place.second.has(tick);
                         });
        }
        std::sort(ticks.begin(), ticks.end());
        ticks.resize(std::min(ticks.size(), most_tries));
        for (const Tick tick : ticks) {
            const std::optional<Inventory> ours = first_.state(place.first, tick, execution_);
            if (const auto theirs =
                    ours ? second_.state(place.second, tick, execution_) : std::nullopt) {
                diagnosis.compare(*ours, *theirs);
                return;
            }
        }
        diagnosis.findings.emplace_back(
            "This build cannot replay both to that tick, and they have no later snapshot in "
            "common.");
    }

    const Side& first_;
    const Side& second_;
    const Execution& execution_;
};

std::string ticks_of(const Side& side) {
    return std::to_string(side.parts.front().first_tick) + " to " +
           std::to_string(side.parts.back().last_tick) +
           (side.snapshot ? "" : " of epoch " + std::to_string(side.parts.back().epoch));
}

}  // namespace

Result<FileDiff> diff_files(const std::filesystem::path& first, const std::filesystem::path& second,
                            const Execution& execution) {
    const Result<Side> ours = Side::open(first);
    const Result<Side> theirs = Side::open(second);
    if (!ours.ok() || !theirs.ok()) {
        return ours.ok() ? theirs.status() : ours.status();
    }
    Comparison comparison(*ours, *theirs, execution);
    for (const RecordingPart& a : ours->parts) {
        for (const RecordingPart& b : theirs->parts) {
            const bool same_epoch = a.epoch == b.epoch || a.epoch == 0 || b.epoch == 0;
            if (Status status = same_epoch ? comparison.compare(a, b) : Status{}; !status.ok()) {
                return status;
            }
        }
    }
    if (comparison.result.compared_ticks == 0) {
        return Status{Code::out_of_range, "",
                      "the files have no tick in common: the first has " + ticks_of(*ours) +
                          ", and the second " + ticks_of(*theirs)};
    }
    return comparison.result;
}

}  // namespace isostep
