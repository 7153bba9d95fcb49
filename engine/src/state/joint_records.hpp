// A joint is two entities. Its definition is the public `JointDef`, with its id and without an
// anchor; no step changes it, so it always rests. Its load changes on every tick that it is awake.
#pragma once

#include <array>
#include <cstdint>

#include "isostep/joint.hpp"

namespace isostep {

/// It has no padding, so its memory is its packed form.
struct JointLoadRecord {
    JointId joint_id = 0;
    // As in `JointState`.
    Vec3 force{};
    Vec3 torque{};
    /// For the next tick's warm start.
    std::array<float, 18> impulses{};

    static constexpr auto fields() {
        using R = JointLoadRecord;
        return FieldList{field(1, "joint_id", &R::joint_id, {.min = 1}),
                         field(2, "force", &R::force), field(3, "torque", &R::torque),
                         field(4, "impulses", &R::impulses)};
    }
};

constexpr std::uint32_t key_of(const JointDef& joint) { return joint.id; }
constexpr std::uint32_t key_of(const JointLoadRecord& load) { return load.joint_id; }

}  // namespace isostep
