#include "isostep/replay.hpp"

#include <algorithm>
#include <utility>

#include "playback.hpp"

namespace isostep {
namespace {

/// The ticks of one part that are to be run: those after `first`, which has a snapshot.
struct Leg {
    const RecordingPart* part;
    Tick first;
    Tick last;
};

Result<std::vector<Leg>> legs_of(const Recording& recording, const ReplayOptions& options) {
    if (const std::size_t parts = recording.info().parts.size(); options.part > parts) {
        return Status{Code::out_of_range, recording.name(),
                      "has no part " + std::to_string(options.part.value_or(0)) + "; its last is " +
                          std::to_string(parts)};
    }
    if (options.to && options.from > options.to) {
        return Status{Code::invalid_argument, "from", "must not be after to"};
    }
    std::vector<Leg> legs;
    std::string held;
    for (const RecordingPart& part : recording.info().parts) {
        const Tick from = std::max(options.from.value_or(0), part.first_tick);
        const Tick to = std::min(options.to.value_or(part.last_tick), part.last_tick);
        if (from <= to && options.part.value_or(part.number) == part.number) {
            legs.push_back({&part, part.snapshot_before(from), to});
        }
        if (part.number <= 8) {
            held += (held.empty() ? "" : ", ") + std::to_string(part.first_tick) + " to " +
                    std::to_string(part.last_tick);
        }
    }
    if (legs.empty() || (options.to && std::none_of(legs.begin(), legs.end(), [&](const Leg& leg) {
                             return leg.last == options.to;
                         }))) {
        return Status{Code::out_of_range, recording.name(),
                      "lacks the ticks that were asked for; it has " + held};
    }
    return legs;
}

class Replayer {
public:
    Replayer(const Recording& recording, const ReplayOptions& options)
        : recording_(recording), options_(options), playback_(recording, options.execution) {}

    Result<Replayed> run() {
        const Result<std::vector<Leg>> legs = legs_of(recording_, options_);
        if (Status status = legs.ok() ? playback_.prepare() : legs.status(); !status.ok()) {
            return status;
        }
        for (const Leg& leg : *legs) {
            total_ += leg.last - leg.first;
        }
        for (const Leg& leg : *legs) {
            if (Status status = result_.divergence ? Status{} : play(leg); !status.ok()) {
                return status;
            }
        }
        return std::move(result_);
    }

private:
    Status play(const Leg& leg) {
        Result<World> world = playback_.load(*leg.part, leg.first);
        if (!world.ok()) {
            return world.status();
        }
        result_.hash = world->hash();
        result_.ran_rules = world->runs_rules();
        for (Tick tick = leg.first + 1; tick <= leg.last && !result_.divergence; ++tick) {
            if (Status status = advance(*leg.part, tick, *world); !status.ok()) {
                return status;
            }
        }
        world->save(result_.state);
        return {};
    }

    Status advance(const RecordingPart& part, Tick tick, World& world) {
        auto recorded = playback_.frame(part, tick);
        if (!recorded.ok()) {
            return recorded.status();
        }
        auto& [frame, hash] = *recorded;
        const std::optional<RuleCommands> commands =
            world.runs_rules() ? std::exchange(frame.rule_commands, std::nullopt) : std::nullopt;
        const Result<TickResult> result = world.advance(frame);
        if (!result.ok()) {
            return playback_.at(tick, result.status());
        }
        ++result_.ticks;
        result_.hash = world.hash();
        if (result_.hash != hash) {
            result_.divergence = {tick, hash, result_.hash,
                                  diagnose(part, world, commands, *result)};
        } else if (options_.on_tick) {
            options_.on_tick(world, result_.ticks, total_);
        }
        return {};
    }

    /// The recording has no phases, and a state only where it has a snapshot.
    Diagnosis diagnose(const RecordingPart& part, const World& world,
                       const std::optional<RuleCommands>& commands,
                       const TickResult& result) const {
        const Tick tick = world.tick();
        Diagnosis diagnosis{.findings = {"Every tick before it gave the recorded hash."}};
        const std::vector<Difference> done_otherwise =
            diff(Frame{.tick = tick, .rule_commands = commands},
                 Frame{.tick = tick, .rule_commands = result.rule_commands});
        if (!done_otherwise.empty()) {
            const bool before_step =
                done_otherwise.front().field.starts_with("rule_commands.before_step");
            diagnosis.cause = before_step ? Cause::rules : Cause::undecided;
            diagnosis.findings.emplace_back(
                "The rules here gave other commands than were recorded.");
            diagnosis.add(done_otherwise);
        }
        if (recording_.info().build.fuses_multiply_add != this_build().fuses_multiply_add) {
            diagnosis.findings.emplace_back(
                "One of the two builds fuses multiply and add, and the other does not.");
        }
        const Result<std::string> snapshot = recording_.snapshot(part, tick);
        const Result<Inventory> recorded =
            snapshot.ok() ? Inventory::of_snapshot(*snapshot) : snapshot.status();
        if (recorded.ok()) {
            diagnosis.compare(*recorded, Inventory(world));
        } else {
            diagnosis.findings.emplace_back(
                "The recording has no snapshot of this tick to compare with.");
        }
        return diagnosis;
    }

    const Recording& recording_;
    const ReplayOptions& options_;
    recording::Playback playback_;
    std::uint64_t total_ = 0;
    Replayed result_;
};

}  // namespace

Result<Replayed> replay(const Recording& recording, const ReplayOptions& options) {
    return Replayer(recording, options).run();
}

}  // namespace isostep
