#include "isostep/audit/inquiry.hpp"

#include <algorithm>
#include <utility>

#include "account.hpp"
#include "isostep/trace.hpp"
#include "verdict.hpp"

namespace isostep::audit {
namespace {

/// The rest of a report is left to the state.
constexpr std::size_t max_frame_differences = 8;

/// Comparing takes time by the size, which must not be the client's to choose.
bool is_like(const std::string& theirs, const std::string& own) {
    return !own.empty() && theirs.size() <= 2 * own.size() + 256;
}

Result<Hash> hash_by_rules(const Save& before, Execution execution, Frame frame) {
    execution.tasks = nullptr;
    execution.simd = Simd::scalar;
    World world = *World::create({}, execution);
    world.restore(before);
    if (world.runs_rules()) {
        frame.rule_commands.reset();
    }
    const Status status = world.advance(frame).status();
    return status.ok() ? Result<Hash>(world.hash()) : status;
}

}  // namespace

Result<Retrial> retry(World& world, const Execution& execution, const Frame& frame) {
    Save start;
    world.save(start);
    const Inventory before(world);
    TickTrace trace = trace_tick(world, frame);
    if (!trace.result.ok()) {
        return trace.result.status();
    }
    const Inventory after(world);
    play::TickAccount account{.sections_before = section_hashes(before),
                              .sections_after = section_hashes(after),
                              .phase_hashes = std::move(trace.hashes),
                              .rerun_hash = world.hash()};
    account_for(frame, world, account);
    const Result<Hash> by_rules = hash_by_rules(start, execution, frame);
    return Retrial{frame, before, after, std::move(account), by_rules.ok() ? *by_rules : 0};
}

Inquiry::Inquiry(Retrial retrial, Dispute dispute)
    : retrial_(std::move(retrial)),
      dispute_(std::move(dispute)),
      transcript_{retrial_.account, retrial_.hash_by_rules} {}

void Inquiry::hear(const play::Testimony& testimony) {
    transcript_.testimony = testimony;
    transcript_.answers.clear();
    locates_before_ = differed_before(transcript_);
    if (agrees_with_itself(transcript_, dispute_)) {
        locator_.emplace(
            locates_before_ ? retrial_.before : retrial_.after,
            locates_before_ ? testimony.account.sections_before : testimony.account.sections_after);
    }
}

Status Inquiry::hear(const play::AuditAnswer& answer) {
    if (!locator_ || locator_->nodes().empty()) {
        return {Code::invalid_argument, "", "answers no question"};
    }
    Status status = locator_->take(answer.nodes);
    if (status.ok()) {
        transcript_.answers.push_back(answer);
    }
    return status;
}

std::optional<play::AuditQuestion> Inquiry::question() const {
    if (!locator_ || locator_->nodes().empty()) {
        return std::nullopt;
    }
    return play::AuditQuestion{
        .tick = retrial_.frame.tick, .before = locates_before_, .nodes = locator_->nodes()};
}

Diagnosis Inquiry::diagnosis() const {
    Diagnosis diagnosis = verdict(transcript_, dispute_);
    // Where both frames are small enough to be in the accounts, they show what was done otherwise.
    if (transcript_.testimony &&
        (diagnosis.cause == Cause::frames || diagnosis.cause == Cause::rules) &&
        is_like(transcript_.testimony->account.frame, transcript_.server.frame)) {
        const Result<Frame> theirs = decode_frame(transcript_.testimony->account.frame);
        if (theirs.ok() && theirs->tick == retrial_.frame.tick) {
            std::vector<Difference> found = diff(retrial_.frame, *theirs);
            diagnosis.more_differences = found.size() > max_frame_differences;
            found.resize(std::min(found.size(), max_frame_differences));
            diagnosis.add(found);
        }
    }
    if (locator_) {
        locator_->conclude(diagnosis);
    }
    return diagnosis;
}

}  // namespace isostep::audit
