#include "notices.hpp"

#include <algorithm>

#include "values.hpp"

namespace isostep::c {

IsostepNotice& News::notice(std::uint32_t kind, Tick tick, std::string text) {
    const char* const kept = texts_.emplace_back(std::move(text)).c_str();
    return notices.emplace_back(IsostepNotice{tick, 0, 0, kind, ISOSTEP_OK, 0, 0, kept, {}});
}

void News::add(const std::vector<TrackedEvent>& tracked) {
    for (const TrackedEvent& each : tracked) {
        IsostepEvent& event = events.emplace_back(
            std::visit([&](const auto& what) { return to_c(what, each.tick); }, each.what));
        event.id = each.id;
        event.certainty = static_cast<std::uint32_t>(each.certainty) + ISOSTEP_CERTAINTY_PREDICTED;
        event.is_new = each.is_new ? 1 : 0;
    }
}

void News::add(const event::Ticked& ticked, bool predicts) {
    IsostepNotice& added = notice(ISOSTEP_NOTICE_TICKED, ticked.tick);
    added.hash = added.server_hash = ticked.hash;
    const auto tell = [&](const auto& event) { events.push_back(to_c(event, ticked.tick)); };
    std::ranges::for_each(ticked.frame.messages, tell);
    if (!predicts) {
        std::ranges::for_each(ticked.events, tell);
        std::ranges::for_each(ticked.game_events, tell);
    }
}

void News::add(SessionEvent event, bool predicts) {
    const SessionEvent* const kept = &kept_.emplace_back(std::move(event));
    if (const auto* ticked = std::get_if<event::Ticked>(kept)) {
        add(*ticked, predicts);
    } else if (const auto* predicted = std::get_if<event::Predicted>(kept)) {
        add(predicted->events);
    } else if (const auto* loaded = std::get_if<event::Loaded>(kept)) {
        IsostepNotice& added = notice(ISOSTEP_NOTICE_LOADED, loaded->tick);
        added.hash = added.server_hash = loaded->hash;
        added.load_cause = static_cast<std::uint32_t>(loaded->cause) + ISOSTEP_LOAD_JOIN;
    } else if (const auto* desynced = std::get_if<event::Desynced>(kept)) {
        IsostepNotice& added = notice(ISOSTEP_NOTICE_DESYNCED, desynced->tick);
        added.hash = desynced->client_hash;
        added.server_hash = desynced->server_hash;
    } else if (const auto* audited = std::get_if<play::AuditEnded>(kept)) {
        notice(ISOSTEP_NOTICE_AUDITED, audited->tick, audited->summary);
    } else if (const auto* lost = std::get_if<event::Reconnecting>(kept)) {
        notice(ISOSTEP_NOTICE_RECONNECTING, 0, lost->cause.to_string()).status =
            static_cast<IsostepStatus>(lost->cause.code);
    } else if (const auto* rejected = std::get_if<play::InputRejected>(kept)) {
        notice(ISOSTEP_NOTICE_INPUT_REJECTED, rejected->tick, rejected->message);
    } else if (const auto* thinned = std::get_if<play::BecameThin>(kept)) {
        notice(ISOSTEP_NOTICE_BECAME_THIN, 0, thinned->message);
    } else if (std::holds_alternative<event::Resumed>(*kept)) {
        notice(ISOSTEP_NOTICE_RESUMED, 0);
    } else if (const auto* ended = std::get_if<event::Ended>(kept)) {
        add(ended->events);
        const Status& status = ended->status;
        IsostepNotice& added =
            notice(ISOSTEP_NOTICE_ENDED, 0, status.ok() ? "" : status.to_string());
        added.status = static_cast<IsostepStatus>(status.code);
        added.close_reason = ended->reason ? static_cast<std::uint32_t>(*ended->reason) : 0;
        added.result = {ended->result.data(), ended->result.size()};
    }
}

}  // namespace isostep::c
