#include "isostep/selections.hpp"

#include <string>

namespace isostep {

Status check(const Selection& selection) {
    if (selection.all && !selection.ids.empty()) {
        return {Code::invalid_argument, "ids", "must be empty if `all` is set"};
    }
    if (selection.ids.size() > max_selected_ids) {
        return {
            Code::resource_exhausted, "ids",
            "has too many elements (max_selected_ids is " + std::to_string(max_selected_ids) + ")"};
    }
    return {};
}

Result<EventFilter> EventFilter::make(const EventSelection& selection, std::uint32_t default_max) {
    if (selection.none && !selection.kinds.empty()) {
        return Status{Code::invalid_argument, "kinds", "must be empty if `none` is set"};
    }
    if (selection.max_events > greatest_max_events) {
        return Status{Code::invalid_argument, "max_events",
                      "must be at most " + std::to_string(greatest_max_events)};
    }
    EventFilter filter{.max_events =
                           selection.max_events == 0 ? default_max : selection.max_events};
    if (selection.none || !selection.kinds.empty()) {
        filter.kinds = 0;
    }
    for (std::size_t i = 0; i < selection.kinds.size(); ++i) {
        const EventKind kind = selection.kinds[i];
        if (kind < EventKind::wake || kind > EventKind::sleep) {
            return Status{Code::invalid_argument, "", "is not a kind of event"}.within("kinds", i);
        }
        filter.kinds |= 1U << static_cast<std::uint32_t>(kind);
    }
    return filter;
}

void EventReport::add(Tick tick, const std::vector<Event>& events, const EventFilter& filter,
                      const std::vector<GameEvent>& game_events) {
    TickEvents selected{tick};
    const auto keep = [&](auto& list, const auto& event) {
        if (count < filter.max_events) {
            list.push_back(event);
            ++count;
        } else {
            ++omitted;
        }
    };
    for (const GameEvent& event : game_events) {
        keep(selected.game_events, event);
    }
    for (const Event& event : events) {
        if (filter.selects(event)) {
            keep(selected.events, event);
        }
    }
    if (!selected.events.empty() || !selected.game_events.empty()) {
        ticks.push_back(std::move(selected));
    }
}

}  // namespace isostep
