// What a thin client is told of a world. proto/isostep/v1/play_states.proto describes each member.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "isostep/play_terms.hpp"

namespace isostep::play {

struct TickState {
    Epoch epoch = 0;
    Tick tick = 0;
    Hash hash = 0;
    std::vector<BodyState> bodies{};
    std::vector<Event> events{};
    std::uint64_t omitted_events = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "epoch", &TickState::epoch),
                         field(2, "tick", &TickState::tick),
                         field(3, "hash", &TickState::hash),
                         field(4, "bodies", &TickState::bodies),
                         field(5, "events", &TickState::events),
                         field(6, "omitted_events", &TickState::omitted_events)};
    }
};

/// A delta's base is at most this old, so a client need keep no older ones.
inline constexpr Tick max_base_age_ticks = 64;

/// A body as deltas see it.
struct RoundedBody {
    static constexpr std::size_t value_count = 13;

    /// 0 for a body that is gone, or out of view.
    std::uint32_t flags = 0;
    std::array<std::int64_t, value_count> values{};

    bool operator==(const RoundedBody& other) const = default;
};

RoundedBody round_body(const BodyState& body, float length_scale);
/// Without its id and name.
BodyState unround_body(const RoundedBody& body, float length_scale);

struct BodyDelta {
    BodyId id = 0;
    std::uint32_t base_age_ticks = 0;
    std::uint32_t flags = 0;
    std::vector<std::int64_t> values{};
    std::string name{};

    static constexpr auto fields() {
        return FieldList{field(1, "id", &BodyDelta::id),
                         field(2, "base_age_ticks", &BodyDelta::base_age_ticks),
                         field(3, "flags", &BodyDelta::flags),
                         field(4, "values", &BodyDelta::values, up_to(RoundedBody::value_count)),
                         field(5, "name", &BodyDelta::name)};
    }
};

/// Sets the flags and the values of `delta`.
void subtract(const RoundedBody& body, const RoundedBody& base, BodyDelta& delta);
RoundedBody add(const RoundedBody& base, const BodyDelta& delta);
/// What it adds to an encoded `StateDelta`.
std::size_t encoded_size(const BodyDelta& delta);

struct StateDelta {
    Epoch epoch = 0;
    Tick tick = 0;
    Hash hash = 0;
    float length_scale = 0;
    std::vector<BodyDelta> bodies{};
    /// Above 0 only in a full state, which replaces all that the client holds.
    std::uint32_t snapshot_number = 0;

    [[nodiscard]] bool is_full() const { return snapshot_number > 0; }

    static constexpr auto fields() {
        using R = StateDelta;
        return FieldList{
            field(1, "epoch", &R::epoch),   field(2, "tick", &R::tick),
            field(3, "hash", &R::hash),     field(4, "length_scale", &R::length_scale),
            field(5, "bodies", &R::bodies), field(6, "snapshot_number", &R::snapshot_number)};
    }
};

struct TickNews {
    Tick tick = 0;
    std::vector<Event> events{};
    std::uint64_t omitted_events = 0;
    std::vector<GameEvent> game_events{};
    std::vector<GameMessage> messages{};

    static constexpr auto fields() {
        using R = TickNews;
        return FieldList{field(1, "tick", &R::tick), field(2, "events", &R::events),
                         field(3, "omitted_events", &R::omitted_events),
                         field(4, "game_events", &R::game_events),
                         field(5, "messages", &R::messages)};
    }
};

struct GameNotice {
    std::string data{};

    static constexpr auto fields() {
        return FieldList{field(1, "data", &GameNotice::data, allowed::game_data)};
    }
};

struct SeatsNotice {
    std::vector<SeatState> seats{};

    static constexpr auto fields() {
        return FieldList{field(1, "seats", &SeatsNotice::seats, up_to(limits::max_seats))};
    }
};

}  // namespace isostep::play
