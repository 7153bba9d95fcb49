// How a seat's input moves its body.
#pragma once

#include <variant>

#include "isostep/body.hpp"

namespace isostep {

/// Turns the move axes by the view's yaw, cuts them to unit length, and pushes and rolls the body
/// that way.
struct ForceController {
    /// On the centre of mass at full deflection, N.
    float force = 0;
    /// At full deflection, about the level axis that rolls a ball toward the move, N m.
    float torque = 0;

    static constexpr auto fields() {
        return FieldList{field(1, "force", &ForceController::force, allowed::load),
                         field(2, "torque", &ForceController::torque, allowed::load)};
    }
};

struct Controller {
    std::variant<std::monostate, ForceController> kind{};

    static constexpr auto fields() { return FieldList{one_of(1, &Controller::kind, "force")}; }
};

}  // namespace isostep
