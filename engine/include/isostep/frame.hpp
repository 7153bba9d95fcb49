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

    static constexpr auto fields() {
        return FieldList{field(1, "seat_id", &SeatInput::seat_id),
                         field(2, "input", &SeatInput::input)};
    }
};

/// Its parts apply in the order of its members. Each seat that it names must exist before the tick,
/// and may stand once in each list.
struct Frame {
    /// The tick that this frame produces. The scene is tick 0, so the first frame is 1.
    Tick tick = 0;
    std::vector<SeatId> leaves{};
    std::vector<SeatId> joins{};
    /// A seat need not be occupied to have an input. A seat without one is neutral.
    std::vector<SeatInput> inputs{};
    std::vector<Batch> batches{};

    static constexpr auto fields() {
        return FieldList{
            field(1, "tick", &Frame::tick),
            field(2, "leaves", &Frame::leaves, up_to(limits::max_seats)),
            field(3, "joins", &Frame::joins, up_to(limits::max_seats)),
            field(4, "inputs", &Frame::inputs, up_to(limits::max_seats)),
            field(5, "batches", &Frame::batches, up_to(limits::max_batches_per_frame))};
    }
};

struct TickResult {
    /// One for each batch of the frame. A rejected batch changed nothing, and the tick went on.
    std::vector<Result<CreatedIds>> batches{};
    /// Those of each batch in turn, and then those of the step.
    std::vector<Event> events{};
};

Status check(const Input& input);

/// The assets that the frame's commands name, each once and in id order. A world needs them all
/// before it takes the frame.
std::vector<AssetId> assets_named_by(const Frame& frame);

/// The protobuf bytes of `isostep.v1.Frame`.
std::string encode_frame(const Frame& frame);

// These read the protobuf bytes of the message of the same name in `isostep.v1`. They refuse
// malformed bytes, unknown fields and lists beyond their limits, and leave the values to `check`
// and to the world.
Result<Frame> decode_frame(std::string_view bytes);
Result<Batch> decode_batch(std::string_view bytes);
Result<SeatInput> decode_seat_input(std::string_view bytes);

}  // namespace isostep
