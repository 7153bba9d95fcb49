#include "isostep/audit/witness.hpp"

#include <algorithm>

#include "account.hpp"
#include "isostep/trace.hpp"

namespace isostep::audit {
namespace {

/// One tick of a re-run.
struct Retraced {
    std::size_t step = 0;
    Frame frame{};
    Save before{};
    Save after{};
    std::vector<Hash> phase_hashes{};
    Hash hash = 0;
};

struct Rerun {
    /// The first that differs from the server's, or else the last.
    Retraced tick{};
    /// 0 if the world failed.
    Hash last_hash = 0;
};

/// With `run_rules`, the replica's rules run again. Without, what they did before is done again.
Rerun rerun(World& world, const Save& start, const std::vector<Trail::Step>& steps,
            bool run_rules) {
    Rerun run;
    world.restore(start);
    bool differed = false;
    for (std::size_t i = 0; i < steps.size() && world.status().ok(); ++i) {
        Frame frame = steps[i].frame;
        if (run_rules && steps[i].ran_rules) {
            frame.rule_commands.reset();
        }
        if (!differed) {
            world.save(run.tick.before);
        }
        TickTrace trace = trace_tick(world, frame);
        run.last_hash = trace.result.ok() ? world.hash() : 0;
        if (!differed) {
            run.tick.step = i;
            run.tick.frame = steps[i].frame;
            run.tick.phase_hashes = std::move(trace.hashes);
            run.tick.hash = run.last_hash;
            world.save(run.tick.after);
            differed = run.last_hash != steps[i].server_hash;
        }
    }
    return run;
}

}  // namespace

void Trail::before_tick(World& world) {
    if (steps_.empty()) {
        world.save(start_);
    }
}

Witness Trail::examine(const World& world, const Execution& execution,
                       play::Testimony testimony) const {
    World scratch = *World::create({}, execution);
    Rerun run = rerun(scratch, start_, steps_, false);
    if (run.last_hash != testimony.hash && steps_.back().ran_rules) {
        if (Rerun by_rules = rerun(scratch, start_, steps_, true);
            by_rules.last_hash == testimony.hash) {
            run = std::move(by_rules);
        }
    }
    // Only a re-run that ends as the world did can stand in for it at an earlier tick.
    const bool repeated = run.last_hash == testimony.hash;
    const bool is_earlier = repeated && run.tick.step + 1 < steps_.size();
    play::TickAccount& account = testimony.account;
    std::optional<Inventory> before;
    testimony.ran_rules = steps_.back().ran_rules;
    testimony.last_agreed_tick = steps_.front().frame.tick - 1;
    testimony.tick = steps_.back().frame.tick;
    account.rerun_hash = run.last_hash;
    if (repeated || steps_.size() == 1) {
        testimony.tick = run.tick.frame.tick;
        testimony.last_agreed_tick = testimony.tick - 1;
        testimony.hash = is_earlier ? run.tick.hash : testimony.hash;
        account.rerun_hash = run.tick.hash;
        account.phase_hashes = run.tick.phase_hashes;
        scratch.restore(run.tick.before);
        account.sections_before = section_hashes(before.emplace(scratch));
    }
    scratch.restore(run.tick.after);
    const Inventory after(is_earlier ? scratch : world);
    account.sections_after = section_hashes(after);
    account_for(repeated ? run.tick.frame : steps_.back().frame, scratch, account);
    return {std::move(testimony), std::move(before), after};
}

Result<play::AuditAnswer> Witness::answer(const play::AuditQuestion& question) const {
    if (question.before && !before_) {
        return Status{Code::invalid_argument, "before", "asks for a state that is not held"};
    }
    const Inventory& state = question.before ? *before_ : after_;
    play::AuditAnswer answer{question.number};
    std::size_t room_bytes = play::max_answer_record_bytes;
    for (const play::AuditNode& node : question.nodes) {
        const std::optional<Section> section = section_from_name(node.section);
        if (!section) {
            return Status{Code::invalid_argument, "section", "is not the name of one"}.within(
                "nodes", answer.nodes.size());
        }
        play::NodeAnswer& own = answer.nodes.emplace_back();
        if (!node.cuts.empty()) {
            for (const KeyRange& part : node.parts()) {
                own.hashes.push_back(state.hash(*section, part));
            }
            continue;
        }
        for (std::string& record : state.records(*section, node.range, play::max_node_records)) {
            if (record.size() <= room_bytes) {
                room_bytes -= record.size();
                own.records.push_back(std::move(record));
            }
        }
        own.omits_records = own.records.size() < state.keys(*section, node.range).size();
    }
    return answer;
}

}  // namespace isostep::audit
