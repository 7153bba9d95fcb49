// Players push crates into the goal together, until none is left or the time is up.
#pragma once

#include "isostep/rules.hpp"

/// The game data, and at the end the result, is the score in decimal digits.
class Crates : public isostep::Rules {
public:
    [[nodiscard]] isostep::RulesId id() const override { return {"crates", 1}; }

    void on_start(isostep::Game& game) const override;
    void after_step(isostep::Game& game) const override;
};
