#include "level/gltf/joints.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "isostep/math.hpp"

namespace isostep::formats::gltf {
namespace {

/// The engine measures a twist about Z and a swing of Z, which is ill defined at half a turn. So Z
/// is the axis of a hinge, or the shaft between two that swing.
std::size_t twist_axis(const std::array<JointAxis, 3>& axes) {
    const auto range = [&](std::size_t index) {
        const std::optional<Limit>& limit = axes.at(index % 3).limit;
        return limit ? limit->upper - limit->lower : 7;
    };
    const auto locked = std::ranges::count_if(axes, is_locked);
    std::size_t best = 2;
    for (std::size_t index = 0; index < 2; ++index) {
        const bool is_shaft = locked == 1 && std::max({range(0), range(1), range(2)}) < 7;
        const bool is_driven = axes.at(index).motor || axes.at(index).spring;
        const bool is_better =
            is_shaft ? range(index) < range(best)
                     : range(index) > range(best) || (range(index) == range(best) && is_driven);
        best = is_better ? index : best;
    }
    return best;
}

std::optional<JointAxis> unless_free(const JointAxis& axis) {
    return axis.limit || axis.spring || axis.motor ? std::optional(axis) : std::nullopt;
}

}  // namespace

Joint::Joint(LevelBuilder& builder, const NodePhysics& physics, const std::array<End, 2>& ends)
    : builder_(builder),
      ends_(ends),
      description_(physics.joint["joint"].item_of(physics.joints)),
      collides_(physics.joint["enableCollision"].flag()),
      freedoms_(builder, description_, physics.dialect) {}

std::optional<std::size_t> Joint::pinned_body() const {
    for (std::size_t end = 0; end < 2 && freedoms_.holds_point(); ++end) {
        if (builder_.body(ends_.at(1 - end).body).type != BodyType::dynamic) {
            return ends_.at(end).body;
        }
    }
    return std::nullopt;
}

Transform Joint::frame_of(const End& end) const {
    return Transform::of(builder_.into(end.body) * *end.node->world);
}

double Joint::effective_mass(bool is_angular, std::size_t axis) const {
    double inverse = 0;
    for (const End& end : ends_) {
        if (builder_.body(end.body).type != BodyType::dynamic) {
            continue;
        }
        const MassProperties body = builder_.mass_of(end.body, ends_[0].node->place);
        const Inertia& i = body.inertia;
        const glm::dmat3 inertia{{i.xx, i.xy, i.xz}, {i.xy, i.yy, i.yz}, {i.xz, i.yz, i.zz}};
        const glm::dvec3 about = glm::mat3_cast(frame_of(end).rotation)[static_cast<int>(axis)];
        inverse +=
            is_angular ? glm::dot(about, glm::inverse(inertia) * about) : 1 / double{body.mass};
    }
    return inverse > 0 ? 1 / inverse : 0;
}

void Joint::add(const JointKind& kind, std::size_t z_axis) const {
    const glm::dmat3 same(1);
    const auto z = static_cast<int>(z_axis);
    const glm::dquat turn =
        glm::quat_cast(glm::dmat3(same[(z + 1) % 3], same[(z + 2) % 3], same[z]));
    const auto frame = [&](const End& end, double twist) {
        const Transform own = frame_of(end);
        return JointFrame{
            narrowed(own.position),
            narrowed(own.rotation * turn * widened(math::rotation_about({0, 0, 1}, twist)))};
    };
    builder_.add_joint({.body_a = builder_.body(ends_[0].body).id,
                        .body_b = builder_.body(ends_[1].body).id,
                        .kind = kind,
                        .frame_a = frame(ends_[0], 0),
                        .frame_b = frame(ends_[1], -middle_twist_),
                        .collide = collides_},
                       ends_[0].node->place);
}

// The engine's angles are within half a turn of 0. Turning the second frame moves the twist's 0,
// and neither the swing nor the linear axes.
void Joint::fit_angles(std::size_t z_axis) {
    constexpr float half_turn = std::numbers::pi_v<float>;
    for (std::size_t index = 0; index < 3; ++index) {
        JointAxis& axis = freedoms_.angular.at(index);
        if (!axis.limit || (axis.limit->lower >= -half_turn && axis.limit->upper <= half_turn)) {
            continue;
        }
        if (index == z_axis) {
            middle_twist_ = (axis.limit->lower + axis.limit->upper) / 2;
            axis.limit = {axis.limit->lower - middle_twist_, axis.limit->upper - middle_twist_};
            if (axis.spring) {
                axis.spring->target =
                    std::remainder(axis.spring->target - middle_twist_, 2 * half_turn);
            }
        } else {
            builder_.warn("a swing's limit is cut to half a turn either way", description_.place());
        }
        axis.limit = {std::clamp(axis.limit->lower, -half_turn, half_turn),
                      std::clamp(axis.limit->upper, -half_turn, half_turn)};
    }
}

void Joint::add() {
    freedoms_.add_drives(builder_, description_, [this](bool is_angular, std::size_t axis) {
        return effective_mass(is_angular, axis);
    });
    const bool is_mirrored = frame_of(ends_[0]).scale.x < 0;
    if (is_mirrored != (frame_of(ends_[1]).scale.x < 0)) {
        builder_.warn("only one end of a joint is mirrored, so its frames may not meet",
                      ends_[0].node->place);
    }
    if (is_mirrored) {
        freedoms_.mirror();
    }
    auto& [linear, angular, distance, cone] = freedoms_;
    const std::size_t z = cone ? cone->axis : twist_axis(angular);
    fit_angles(z);
    const std::size_t x = (z + 1) % 3;
    const std::size_t y = (z + 2) % 3;
    const bool is_ball = cone && freedoms_.holds_point();
    if (is_ball) {
        add(BallJoint{.cone_limit = cone->angle, .twist_limit = angular.at(z).limit}, z);
        linear = {};
        angular.at(z).limit.reset();
    } else if (cone) {
        builder_.warn("a round limit becomes the square one around it", description_.place());
        angular.at(x).limit = angular.at(y).limit = Limit{-cone->angle, cone->angle};
    }
    if (distance) {
        add(DistanceJoint{.limit = distance}, z);
    }
    const auto is_used = [](const JointAxis& axis) { return unless_free(axis).has_value(); };
    if (std::ranges::any_of(linear, is_used) || std::ranges::any_of(angular, is_used)) {
        add(GeneralJoint{unless_free(linear.at(x)), unless_free(linear.at(y)),
                         unless_free(linear.at(z)), unless_free(angular.at(x)),
                         unless_free(angular.at(y)), unless_free(angular.at(z))},
            z);
    } else if (!is_ball && !distance && !collides_) {
        add(FilterJoint{}, z);
    }
}

}  // namespace isostep::formats::gltf
