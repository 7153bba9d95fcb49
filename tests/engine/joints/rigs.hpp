// Bodies and joints to test with. The bodies never sleep and collide with nothing.
#pragma once

#include <functional>

#include "engine/world/fixtures.hpp"

namespace isostep::test {

inline constexpr BodyId post_id = 1000;
inline constexpr double degree = pi / 180;
inline constexpr JointAxis locked{.limit = Limit{}};
/// Of a weight, over its mass, m^2.
inline constexpr double weight_gyration = 0.4 * 0.1 * 0.1;

inline const Vector east{1, 0, 0};
inline const Vector up{0, 1, 0};
inline const Vector south{0, 0, 1};

/// A ball of radius 0.1 m.
BodyDef weight(BodyId id, Position position, float mass = 1);
/// 0.5 m along X, 0.1 m thick, and 1 kg.
BodyDef link(BodyId id, Position position);

/// It has the id of body B.
JointDef joint(BodyId a, BodyId b, const JointKind& kind, Pose anchor = {});

/// With a static post at the origin.
Scene rig_scene(const Settings& settings, std::vector<BodyDef> bodies,
                std::vector<JointDef> joints);
World rig(const Settings& settings, std::vector<BodyDef> bodies, std::vector<JointDef> joints);
/// A body 1 on a joint 1 to the post.
World hung(const Settings& settings, const BodyDef& body, const JointKind& kind, Pose anchor = {});
/// `count` links from the post along X.
Scene chain(const Settings& settings, std::uint32_t count, const JointKind& kind);

/// Every kind, bare and with all its parts.
std::vector<JointKind> every_kind();

JointState joint_state(const World& world, JointId id = 1);
/// Between the frames' Z axes.
double swing_of(const JointState& state);
/// Kinetic and potential, of all dynamic bodies.
double energy_of(const World& world);

/// Steps with a force and a torque on a body.
void load(World& world, BodyId id, Vector force, Vector torque, Tick ticks);

struct Oscillation {
    double period_s = 0;
    /// Of each peak to the one before.
    double decay = 0;
};

/// Steps until `signal`, which starts above 0, has gone through `cycles` whole cycles.
Oscillation oscillation_of(World& world, int cycles, const std::function<double()>& signal);

}  // namespace isostep::test
