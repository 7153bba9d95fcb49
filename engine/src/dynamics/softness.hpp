#pragma once

#include "dynamics/kernels/kernels.hpp"
#include "tuning.hpp"

namespace isostep {

/// From Erin Catto's "Solver2D": the implicit Euler step of a spring and damper, as a constraint.
inline Softness softness(float frequency_hz, float damping_ratio, float substep_s) {
    const float omega = 2 * pi * min(frequency_hz, tuning::max_cycles_per_substep / substep_s);
    const float damping = 2 * damping_ratio + substep_s * omega;
    const float stiffness = substep_s * omega * damping;
    return {.bias_rate = omega / damping,
            .mass_scale = stiffness / (1 + stiffness),
            .inverse_mass_scale = (1 + stiffness) / stiffness};
}

}  // namespace isostep
