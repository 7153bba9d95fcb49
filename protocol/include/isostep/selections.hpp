// How a backend or a client chooses what it is told of a world. The members of the messages mean
// what they do in proto/isostep/v1/selections.proto.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "isostep/frame.hpp"

namespace isostep {

inline constexpr std::size_t max_selected_ids = std::size_t{1} << 20U;
/// In one message. The default keeps well within the 4 MiB that a gRPC client accepts.
inline constexpr std::uint32_t default_max_events = 16'384;
inline constexpr std::uint32_t greatest_max_events = 1U << 20U;

/// Of bodies or of joints.
struct Selection {
    std::vector<std::uint32_t> ids{};
    bool all = false;

    static constexpr auto fields() {
        return FieldList{field(1, "ids", &Selection::ids), field(2, "all", &Selection::all)};
    }
};

Status check(const Selection& selection);

struct EventSelection {
    /// Empty means every kind.
    std::vector<EventKind> kinds{};
    bool none = false;
    /// In one message. 0 means `default_max_events`.
    std::uint32_t max_events = 0;

    static constexpr auto fields() {
        using R = EventSelection;
        return FieldList{field(1, "kinds", &R::kinds), field(2, "none", &R::none),
                         field(3, "max_events", &R::max_events)};
    }
};

struct TickEvents {
    Tick tick = 0;
    std::vector<Event> events{};
    std::vector<GameEvent> game_events{};

    static constexpr auto fields() {
        return FieldList{field(1, "tick", &TickEvents::tick),
                         field(2, "events", &TickEvents::events),
                         field(3, "game_events", &TickEvents::game_events)};
    }
};

/// An `EventSelection` that has been checked.
struct EventFilter {
    /// A bit for each kind, by its number.
    std::uint32_t kinds = ~0U;
    std::uint32_t max_events = default_max_events;

    static Result<EventFilter> make(const EventSelection& selection,
                                    std::uint32_t default_max = default_max_events);

    [[nodiscard]] bool selects(const Event& event) const {
        return ((kinds >> static_cast<std::uint32_t>(event.kind)) & 1U) != 0;
    }
};

/// The events for one message.
struct EventReport {
    /// Only those that have any.
    std::vector<TickEvents> ticks{};
    std::size_t count = 0;
    /// Selected, but beyond the filter's `max_events`.
    std::uint64_t omitted = 0;

    /// Game events are of no kind, so only `max_events` leaves one out.
    void add(Tick tick, const std::vector<Event>& events, const EventFilter& filter,
             const std::vector<GameEvent>& game_events = {});
};

}  // namespace isostep
