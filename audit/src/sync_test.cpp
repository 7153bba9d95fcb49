#include "isostep/sync_test.hpp"

#include <algorithm>
#include <array>
#include <deque>

#include "isostep/trace.hpp"

namespace isostep {
namespace {

/// A tick of the first run.
struct Past {
    Frame frame{};
    std::optional<RuleCommands> rule_commands{};
    std::vector<Hash> phase_hashes{};
    Hash hash = 0;
    Save state{};
};

/// A world that only ever rolls back, on one way of running.
struct Variant {
    World world;
    std::string words;
};

class SyncTest {
public:
    explicit SyncTest(const SyncTestOptions& options) : options_(options), pool_(options.workers) {
        for (const Simd simd : available_simd()) {
            for (TaskSystem* tasks : std::array<TaskSystem*, 2>{nullptr, &pool_}) {
                const Execution execution{tasks, simd, &assets_, nullptr, options.rules};
                variants_.push_back(
                    {*World::create({}, execution),
                     "after a rollback, with " + std::string(simd_name(simd)) + " and " +
                         (tasks != nullptr ? std::to_string(options.workers) + " workers"
                                           : "one thread")});
            }
        }
    }

    Result<SyncTestResult> run(const Scene& scene) {
        Result<World> world = World::create(scene, plain_);
        if (!world.ok()) {
            return world.status();
        }
        const Script script(scene);
        world->save(past_.emplace_back().state);
        while (world->tick() < options_.ticks && !world->game().finished && !result_.divergence) {
            Frame frame{.tick = world->tick() + 1};
            script.add_to(frame);
            if (options_.fill_frame) {
                options_.fill_frame(*world, frame);
            }
            if (Status status = tick(*world, frame); !status.ok()) {
                status.message += " (at tick " + std::to_string(frame.tick) + ")";
                return status;
            }
        }
        result_.tick = world->tick();
        result_.hash = world->hash();
        return result_;
    }

private:
    Status tick(World& world, const Frame& frame) {
        if (world.tick() % options_.snapshot_interval_ticks == 0) {
            Result<World> loaded =
                World::from_snapshot(world.snapshot(SnapshotAssets::named), plain_);
            if (!loaded.ok()) {
                return loaded.status();
            }
            loaded_ = *std::move(loaded);
            ++result_.snapshots;
        }
        const TickTrace trace = trace_tick(world, frame);
        if (!trace.result.ok()) {
            return trace.result.status();
        }
        if (options_.after_tick) {
            options_.after_tick(world);
        }
        past_.push_back({frame, trace.result->rule_commands, trace.hashes, fresh_hash(world)});
        world.save(past_.back().state);
        if (past_.size() > options_.max_rollback_ticks + 1) {
            past_.pop_front();
        }
        if (past_.back().hash != trace.hashes.back()) {
            blame_write(world);
        } else if (roll_back(frame.tick)) {
            repeat(loaded_, past_.size() - 1, "in a world that was loaded from a snapshot");
        }
        return {};
    }

    /// Each variant meets each depth. These return whether all was the same.
    bool roll_back(Tick tick) {
        Variant& variant = variants_[static_cast<std::size_t>(tick % variants_.size())];
        const auto depth = static_cast<std::size_t>(
            1 + (tick + tick / variants_.size() / options_.max_rollback_ticks) %
                    options_.max_rollback_ticks);
        std::size_t index = past_.size() - std::min(depth, past_.size() - 1);
        variant.world.restore(past_[index - 1].state);
        while (index < past_.size() && repeat(variant.world, index, variant.words)) {
            ++index;
        }
        return index == past_.size();
    }

    bool repeat(World& world, std::size_t index, const std::string& how) {
        const Past& past = past_[index];
        const TickTrace trace = trace_tick(world, past.frame);
        ++result_.rerun_ticks;
        const Hash hash = trace.result.ok() ? fresh_hash(world) : 0;
        if (hash == past.hash && trace.hashes == past.phase_hashes) {
            return true;
        }
        Diagnosis diagnosis{.findings = {"The tick came out otherwise " + how + "."}};
        const std::optional<TickPhase> phase =
            first_differing_phase(past.phase_hashes, trace.hashes);
        diagnosis.phase = phase ? phase_name(*phase) : "";
        if (phase == TickPhase::rules_before_step || phase == TickPhase::rules_after_step) {
            diagnosis.cause = Cause::rules;
            diagnosis.findings.emplace_back(
                "From the same state and frame, the rules did something else. They read or keep "
                "something outside the world.");
        } else {
            diagnosis.cause = phase ? Cause::arithmetic : Cause::outside_change;
        }
        if (!trace.result.ok()) {
            diagnosis.findings.push_back("It failed: " + trace.result.status().to_string());
        } else if (diagnosis.cause == Cause::rules) {
            diagnosis.add(
                diff(Frame{.tick = past.frame.tick, .rule_commands = past.rule_commands},
                     Frame{.tick = past.frame.tick, .rule_commands = trace.result->rule_commands}));
        }
        World first;
        first.restore(past.state);
        diagnosis.compare(Inventory(first), Inventory(world));
        result_.divergence = {past.frame.tick, past.hash, hash, std::move(diagnosis)};
        return false;
    }

    /// The first values are those that the tick gives when it is left alone.
    void blame_write(const World& world) {
        const Past& past = past_.back();
        World clean = *World::create({}, plain_);
        clean.restore(past_[past_.size() - 2].state);
        Frame frame = past.frame;
        frame.rule_commands = past.rule_commands;
        static_cast<void>(clean.advance(frame));
        Diagnosis diagnosis{.cause = Cause::outside_change,
                            .findings = {"The digests, computed afresh, do not add up to the hash "
                                         "that the tick ended with."}};
        diagnosis.compare(Inventory(clean), Inventory(world));
        result_.divergence = {frame.tick, past.phase_hashes.back(), past.hash,
                              std::move(diagnosis)};
    }

    const SyncTestOptions& options_;
    ThreadPool pool_;
    AssetStore assets_;
    Execution plain_{.assets = &assets_, .rules = options_.rules};
    std::vector<Variant> variants_;
    World loaded_;
    /// The oldest is only rolled back to.
    std::deque<Past> past_;
    SyncTestResult result_;
};

}  // namespace

Result<SyncTestResult> sync_test(const Scene& scene, const SyncTestOptions& options) {
    for (const auto& [name, count] :
         {std::pair{"workers", options.workers},
          std::pair{"max_rollback_ticks", options.max_rollback_ticks},
          std::pair{"snapshot_interval_ticks", options.snapshot_interval_ticks}}) {
        if (count == 0) {
            return Status{Code::invalid_argument, name, "must be at least 1"};
        }
    }
    return SyncTest(options).run(scene);
}

}  // namespace isostep
