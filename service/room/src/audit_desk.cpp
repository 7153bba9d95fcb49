#include "isostep/room/audit_desk.hpp"

#include <algorithm>
#include <utility>

#include "isostep/room/over_limit.hpp"

namespace isostep::service {
namespace {

using std::chrono::milliseconds;

std::string not_examined(const Status& why) {
    return "It was not examined: " + why.to_string() + ".";
}

}  // namespace

AuditDesk::AuditDesk(const ServiceLimits& limits, Time now)
    : limits_(limits),
      allowance_(limits.max_audits_per_minute / 60.0, limits.max_audits_per_minute, now),
      filings_(limits.max_reports_per_minute / 60.0, limits.max_reports_per_minute, now) {}

void AuditDesk::open(std::uint64_t number, DesyncReport report, Result<AuditOrder> order,
                     Time now) {
    if (!filings_.spend(now)) {
        messages_.emplace_back(
            report.client_id,
            play::Response{play::AuditEnded{report.epoch, report.tick, Cause::undecided,
                                            "the world has had too many desyncs of late"}});
        return;
    }
    const auto is_of_same = [&](const Case& each) {
        return each.client == report.client_id ||
               (report.seat_id != 0 && each.report.seat_id == report.seat_id);
    };
    if (std::any_of(cases_.begin(), cases_.end(), is_of_same)) {
        order = Status{Code::failed_precondition, "",
                       "an earlier desync of the replica was still open"};
    } else if (order.ok() && cases_.size() >= limits_.max_open_audits) {
        order = over_limit("", "too many of the world's desyncs were open", "max_open_audits",
                           limits_.max_open_audits);
    } else if (order.ok() && !allowance_.spend(now)) {
        order = over_limit("", "the world has had too many desyncs of late",
                           "max_audits_per_minute", limits_.max_audits_per_minute);
    }
    report.open = true;
    reports_.push_back({number, report});
    const ClientId client = report.client_id;
    Case open{number, std::move(report), client, now + milliseconds(limits_.max_audit_ms),
              now + milliseconds(limits_.max_behind_ms)};
    if (!order.ok()) {
        open.shortfall = not_examined(order.status());
        close(open);
        return;
    }
    open.order = *std::move(order);
    for (const PeerHash& peer : open.report.peers) {
        if (peer.hash.empty()) {
            open.awaited_peers.push_back(peer.client_id);
        }
    }
    cases_.push_back(std::move(open));
}

bool AuditDesk::hear(ClientId client, SeatId seat, const play::Testimony& testimony) {
    for (Case& open : cases_) {
        DesyncReport& report = open.report;
        if ((open.client == client || (seat != 0 && report.seat_id == seat)) &&
            report.epoch == testimony.epoch && report.tick == testimony.tick &&
            report.client_hash == to_hex(testimony.hash)) {
            open.client = client;
            open.testimony = testimony;
            open.question = 0;
            report.last_agreed_tick = std::max(report.last_agreed_tick, testimony.last_agreed_tick);
            report.audit_bytes += play::encode(play::Request{.testimony = testimony}).size();
            return true;
        }
    }
    return false;
}

Status AuditDesk::hear(ClientId client, const play::AuditAnswer& answer) {
    for (Case& open : cases_) {
        if (open.client == client && open.question != 0 && open.question == answer.number) {
            open.question = 0;
            ++open.report.round_trips;
            open.report.audit_bytes += play::encode(play::Request{.audit_answer = answer}).size();
            return open.inquiry->hear(answer);
        }
    }
    return {};
}

void AuditDesk::note_hashes(ClientId client, Epoch epoch, Tick first, Tick last_agreed,
                            const std::optional<play::HashReport>& differing) {
    for (Case& open : cases_) {
        DesyncReport& report = open.report;
        const bool has_passed =
            last_agreed >= report.tick || (differing && differing->tick >= report.tick);
        if (epoch != report.epoch || !has_passed || std::erase(open.awaited_peers, client) == 0) {
            continue;
        }
        PeerHash& peer =
            *std::find_if(report.peers.begin(), report.peers.end(),
                          [&](const PeerHash& each) { return each.client_id == client; });
        if (differing && differing->tick == report.tick) {
            peer.hash = to_hex(differing->hash);
        } else if (first < report.tick && last_agreed >= report.tick) {
            peer.hash = report.server_hash;
        }
    }
}

void AuditDesk::excuse(ClientId client, const std::string& why) {
    for (Case& open : cases_) {
        std::erase(open.awaited_peers, client);
        const bool has_more_to_say = open.testimony || open.awaits_answers();
        if (open.client == client && has_more_to_say && open.shortfall.empty()) {
            open.shortfall = "The search for the fields was cut short: " + why + ".";
        }
    }
}

std::optional<AuditOrder> AuditDesk::take_order() {
    for (Case& open : cases_) {
        if (open.order && !std::exchange(order_out_, true)) {
            return std::exchange(open.order, std::nullopt);
        }
    }
    return std::nullopt;
}

void AuditDesk::examined(Examination examination) {
    order_out_ = false;
    const auto open = std::find_if(cases_.begin(), cases_.end(), [&](const Case& each) {
        return each.number == examination.number;
    });
    if (open == cases_.end()) {
        return;
    }
    open->is_examined = true;
    open->inquiry = std::move(examination.inquiry);
    open->evidence = std::move(examination.evidence);
    if (!open->inquiry) {
        open->shortfall = not_examined(examination.failure);
    }
}

std::optional<Time> AuditDesk::deadline() const {
    std::optional<Time> first;
    for (const Case& open : cases_) {
        const Time own =
            open.awaited_peers.empty() ? open.answers_by : std::min(open.peers_by, open.answers_by);
        first = std::min(own, first.value_or(own));
    }
    return first;
}

void AuditDesk::settle(Time now, bool for_good) {
    cases_.remove_if([&](Case& open) {
        if (open.inquiry && open.testimony) {
            open.inquiry->hear(*std::exchange(open.testimony, std::nullopt));
        }
        if (now >= open.peers_by) {
            open.awaited_peers.clear();
        }
        const bool is_done =
            open.is_examined && !open.awaits_answers() && open.awaited_peers.empty();
        if (!is_done && !for_good && now < open.answers_by) {
            ask(open);
            return false;
        }
        if (!open.is_examined || open.awaits_answers()) {
            open.shortfall =
                "It was cut short: " +
                (for_good ? "the world has ended"
                          : over_limit("", "it took too long", "max_audit_ms", limits_.max_audit_ms)
                                .message) +
                ".";
        }
        close(open);
        return true;
    });
}

void AuditDesk::ask(Case& open) {
    if (open.question != 0 || !open.awaits_answers()) {
        return;
    }
    play::AuditQuestion question = *open.inquiry->question();
    question.number = open.question = ++last_question_;
    question.epoch = open.report.epoch;
    messages_.emplace_back(open.client, play::Response{std::move(question)});
    open.report.audit_bytes += play::encode(messages_.back().second).size();
}

void AuditDesk::close(Case& open) {
    DesyncReport& report = open.report;
    std::shared_ptr<const Evidence> evidence;
    if (open.inquiry) {
        report.diagnosis = open.inquiry->diagnosis();
        if (!open.inquiry->transcript().testimony) {
            report.diagnosis.findings.emplace_back("The replica gave no testimony.");
        }
        open.evidence.transcript = play::encode(open.inquiry->transcript());
        evidence = std::make_shared<const Evidence>(std::move(open.evidence));
    }
    if (!open.shortfall.empty()) {
        report.diagnosis.findings.push_back(open.shortfall);
    }
    report.open = false;
    report.has_evidence = evidence != nullptr;
    messages_.emplace_back(open.client, play::Response{play::AuditEnded{
                                            report.epoch, report.tick, report.diagnosis.cause,
                                            report.diagnosis.summary()}});
    reports_.push_back({open.number, std::move(report), std::move(evidence)});
}

std::vector<std::pair<ClientId, play::Response>> AuditDesk::take_messages() {
    return std::exchange(messages_, {});
}

std::vector<FiledReport> AuditDesk::take_reports() { return std::exchange(reports_, {}); }

}  // namespace isostep::service
