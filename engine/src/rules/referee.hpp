// The rules' part of one tick: it runs them, or applies the commands that they gave elsewhere.
#pragma once

#include "isostep/rules.hpp"

namespace isostep {

class Referee {
public:
    /// Before any of the frame is applied.
    Referee(World& world, const Frame& frame);

    // If either fails, so has the world.
    Status before_step();
    Status after_step();

    /// Absent unless the rules ran.
    std::optional<RuleCommands> take_commands() { return std::move(commands_); }

private:
    void call_before_step();
    template <class Call>
    Status run(const Call& call, std::vector<Batch> RuleCommands::* half);

    const Frame& frame_;
    /// Null unless they are to run.
    const Rules* rules_;
    Game game_;
    std::vector<SeatState> leavers_;
    std::optional<RuleCommands> commands_;
};

/// Whether the world can do the rules' part of this frame.
Status check_rules(const World& world, const Frame& frame);

}  // namespace isostep
