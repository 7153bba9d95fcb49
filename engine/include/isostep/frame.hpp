// A frame is everything that enters a tick: state[t] = advance(state[t - 1], frame[t]).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isostep/commands.hpp"
#include "isostep/events.hpp"

namespace isostep {

using Tick = std::uint64_t;

struct SeatInput {
    SeatId seat_id = 0;
    Input input{};
    /// The player's own came too late, and the server has put this in its place. The mark is not
    /// state.
    bool missing = false;

    static constexpr auto fields() {
        return FieldList{field(1, "seat_id", &SeatInput::seat_id),
                         field(2, "input", &SeatInput::input),
                         field(3, "missing", &SeatInput::missing)};
    }
};

/// Replaces the members of the same names in `SeatState`.
struct SeatAssignment {
    SeatId seat_id = 0;
    std::string player_id{};
    std::string data{};
    bool reserved = false;

    bool operator==(const SeatAssignment& other) const = default;

    static constexpr auto fields() {
        using R = SeatAssignment;
        return FieldList{field(1, "seat_id", &R::seat_id),
                         field(2, "player_id", &R::player_id, allowed::player_id),
                         field(3, "data", &R::data, allowed::seat_data),
                         field(4, "reserved", &R::reserved)};
    }
};

/// All that a game's rules did in one tick: the batches that the world took from them.
struct RuleCommands {
    std::vector<Batch> before_step{};
    std::vector<Batch> after_step{};

    static constexpr auto fields() {
        using R = RuleCommands;
        return FieldList{field(1, "before_step", &R::before_step, up_to(limits::max_rule_batches)),
                         field(2, "after_step", &R::after_step, up_to(limits::max_rule_batches))};
    }
};

/// Its parts apply in this order: leaves, assignments, joins, drops, resumes, inputs, batches, and
/// then the rules, which get the messages. Each seat that it names, but for a message's, must exist
/// before the tick, and may stand once in each list.
struct Frame {
    /// The tick that this frame produces. The scene is tick 0, so the first frame is 1.
    Tick tick = 0;
    std::vector<SeatId> leaves{};
    std::vector<SeatId> joins{};
    /// A seat need not be occupied to have an input. A seat without one is neutral.
    std::vector<SeatInput> inputs{};
    std::vector<Batch> batches{};
    std::vector<SeatAssignment> assignments{};
    /// The seats whose players lose their connection, and get it back.
    std::vector<SeatId> drops{};
    std::vector<SeatId> resumes{};
    std::vector<GameMessage> messages{};
    /// If present, they stand in for the rules, so a peer can follow a game without its code.
    std::optional<RuleCommands> rule_commands{};

    static constexpr auto fields() {
        return FieldList{
            field(1, "tick", &Frame::tick),
            field(2, "leaves", &Frame::leaves, up_to(limits::max_seats)),
            field(3, "joins", &Frame::joins, up_to(limits::max_seats)),
            field(4, "inputs", &Frame::inputs, up_to(limits::max_seats)),
            field(5, "batches", &Frame::batches, up_to(limits::max_batches_per_frame)),
            field(6, "assignments", &Frame::assignments, up_to(limits::max_seats)),
            field(7, "drops", &Frame::drops, up_to(limits::max_seats)),
            field(8, "resumes", &Frame::resumes, up_to(limits::max_seats)),
            field(9, "messages", &Frame::messages, up_to(limits::max_messages_per_frame)),
            field(10, "rule_commands", &Frame::rule_commands)};
    }
};

struct TickResult {
    /// One for each batch of the frame. A rejected batch changed nothing, and the tick went on.
    std::vector<Result<CreatedIds>> batches{};
    /// Those of each batch in turn, and then those of the step.
    std::vector<Event> events{};
    /// In the order in which they were emitted.
    std::vector<GameEvent> game_events{};
    /// Present if the world ran its rules. Put them in the frame for a peer that lacks those.
    std::optional<RuleCommands> rule_commands{};
};

Status check(const Input& input);
Status check(const SeatAssignment& assignment);
Status check(const GameMessage& message);
Status check(const RulesId& rules);

/// The assets that the frame's commands name, each once and in id order. A world needs them all
/// before it takes the frame.
std::vector<AssetId> assets_named_by(const Frame& frame);
std::vector<AssetId> assets_named_by(const Batch& batch);

/// The protobuf bytes of `isostep.v1.Frame`.
std::string encode_frame(const Frame& frame);

// These read the protobuf bytes of the message of the same name in `isostep.v1`. They refuse
// malformed bytes, unknown fields and lists beyond their limits, and leave the values to `check`
// and to the world.
Result<Frame> decode_frame(std::string_view bytes);
Result<Batch> decode_batch(std::string_view bytes);
Result<SeatInput> decode_seat_input(std::string_view bytes);

}  // namespace isostep
