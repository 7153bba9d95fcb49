// A replica's hashes, and what it does when one is wrong.
#include <algorithm>
#include <utility>

#include "faults.hpp"
#include "isostep/session.hpp"

namespace isostep {

// The server takes a replica that reports less often for one that has fallen behind.
bool Session::hash_is_due(Tick tick) const {
    return tick - agreed_tick_ >= std::min(options_.hash_interval_ticks, joined_.tick_rate / 2) ||
           world_.game().finished || options_.recorder != nullptr;
}

void Session::agree() {
    report_hash(tick_, hash_);
    agreed_tick_ = tick_;
    server_hashes_.assign(1, hash_);
    trail_.clear();
    if (options_.after_hash) {
        options_.after_hash(world_);
    }
}

event::Desynced Session::desync(play::Testimony testimony) {
    testimony.epoch = epoch_;
    testimony.tick = tick_;
    testimony.last_agreed_tick = agreed_tick_;
    testimony.hash = hash_;
    if (!check_text(testimony.failure, play::max_failure_bytes).ok()) {
        testimony.failure = "the reason is too long, or is not UTF-8 text";
    }
    // One that goes wrong on every tick would otherwise never see an audit through.
    if (options_.testifies && !witness_) {
        witness_ = trail_.examine(world_, options_.execution, testimony);
        testimony = witness_->testimony();
        request_.testimony = testimony;
    }
    const auto server_hash = [&](Tick tick) {
        return server_hashes_.at(static_cast<std::size_t>(tick - agreed_tick_));
    };
    // Its report of the last tick that agreed may have been lost, or never made.
    if (testimony.last_agreed_tick != agreed_tick_ ||
        (datagrams_ && request_.hash_reports.empty())) {
        report_hash(testimony.last_agreed_tick, server_hash(testimony.last_agreed_tick));
    }
    report_hash(testimony.tick, testimony.hash);
    ask_for_snapshot();
    return {testimony.tick, server_hash(testimony.tick), testimony.hash};
}

// A replica has nearly always seen the desync itself by now. If not, it takes the server's word.
SessionEvent Session::on(const play::DesyncNotice& notice) {
    if (is_replica() && phase_ == Phase::playing && notice.epoch == epoch_ &&
        notice.snapshot_number == snapshot_number_) {
        ask_for_snapshot();
    }
    return notice;
}

SessionEvent Session::on(const play::AuditQuestion& question) {
    if (witness_ && witness_->testimony().epoch == question.epoch &&
        witness_->testimony().tick == question.tick) {
        Result<play::AuditAnswer> answer = witness_->answer(question);
        if (!answer.ok()) {
            return end(fault(answer.status().within("audit_question")));
        }
        request_.audit_answer = *std::move(answer);
    }
    return {};
}

SessionEvent Session::on(const play::AuditEnded& ended) {
    if (witness_ && witness_->testimony().epoch == ended.epoch &&
        witness_->testimony().tick == ended.tick) {
        witness_.reset();
    }
    return ended;
}

// If the transport takes nothing for long, the oldest report goes. The one that matters, the first
// that differs, is the newest until a snapshot has come.
void Session::report_hash(Tick tick, Hash hash) {
    std::vector<play::HashReport>& reports = request_.hash_reports;
    if (reports.size() == play::max_reports_per_request) {
        reports.erase(reports.begin());
    }
    reports.push_back(
        {.epoch = epoch_, .snapshot_number = snapshot_number_, .tick = tick, .hash = hash});
}

void Session::ask_for_snapshot() {
    reload_cause_ = event::Loaded::Cause::desync;
    phase_ = Phase::loading;
    discard_waiting();
    request_.snapshot_request = play::SnapshotRequest{snapshot_number_};
}

}  // namespace isostep
