// What a backend chooses about a world's players, and is told of them.
// proto/isostep/v1/match.proto describes each member.
#pragma once

#include <string>

#include "isostep/play_terms.hpp"

namespace isostep {

struct MatchSettings {
    std::uint32_t input_delay_ticks = 0;
    std::uint32_t input_repeat_ms = 250;
    std::uint32_t resume_grace_ms = 30'000;
    std::uint32_t spectator_delay_ms = 0;
    bool wait_for_players = false;
    std::uint32_t start_timeout_ms = 60'000;
    std::uint32_t query_history_ticks = 0;
    std::uint32_t idle_timeout_ms = 600'000;
    bool ephemeral = false;

    static constexpr auto fields() {
        using R = MatchSettings;
        return FieldList{
            field(1, "input_delay_ticks", &R::input_delay_ticks, between(0, 128)),
            field(2, "input_repeat_ms", &R::input_repeat_ms, between(0, 60'000)),
            field(3, "resume_grace_ms", &R::resume_grace_ms, between(0, 3'600'000)),
            field(4, "spectator_delay_ms", &R::spectator_delay_ms, between(0, 900'000)),
            field(5, "wait_for_players", &R::wait_for_players),
            field(6, "start_timeout_ms", &R::start_timeout_ms, between(0, 86'400'000)),
            field(7, "query_history_ticks", &R::query_history_ticks, between(0, 1024)),
            field(8, "idle_timeout_ms", &R::idle_timeout_ms),
            field(9, "ephemeral", &R::ephemeral)};
    }
};

Status check(const MatchSettings& settings);

enum class Presence : std::uint8_t { empty = 1, connected = 2, dropped = 3 };

struct SeatInfo {
    SeatId seat_id = 0;
    BodyId body_id = 0;
    std::string player_id{};
    std::string data{};
    bool reserved = false;
    Presence presence = Presence::empty;
    bool ready = false;
    bool thin = false;
    std::string thin_reason{};
    bool uses_udp = false;
    std::uint64_t missing_inputs = 0;
    std::uint64_t rejected_inputs = 0;
    std::uint32_t round_trip_us = 0;

    static constexpr auto fields() {
        using R = SeatInfo;
        return FieldList{field(1, "seat_id", &R::seat_id),
                         field(2, "body_id", &R::body_id),
                         field(3, "player_id", &R::player_id),
                         field(4, "data", &R::data, {.binary = true}),
                         field(5, "reserved", &R::reserved),
                         field(6, "presence", &R::presence),
                         field(7, "ready", &R::ready),
                         field(8, "thin", &R::thin),
                         field(9, "thin_reason", &R::thin_reason),
                         field(10, "uses_udp", &R::uses_udp),
                         field(11, "missing_inputs", &R::missing_inputs),
                         field(12, "rejected_inputs", &R::rejected_inputs),
                         field(13, "round_trip_us", &R::round_trip_us)};
    }
};

/// The numbers are those of `isostep.v1.WorldState`.
enum class WorldState : std::uint8_t {
    manual = 1,
    running = 2,
    paused = 3,
    failed = 4,
    waiting = 5,
    finished = 6
};

}  // namespace isostep
