#include "rigs.hpp"

namespace isostep::test {
namespace {

BodyDef ghost(BodyId id, Position position, const Geometry& geometry, float mass) {
    return {.id = id,
            .position = position,
            .shapes = {{.geometry = geometry, .filter = {.mask = 0}}},
            .mass = mass,
            .can_sleep = false};
}

}  // namespace

BodyDef weight(BodyId id, Position position, float mass) {
    return ghost(id, position, Sphere{0.1F}, mass);
}

BodyDef link(BodyId id, Position position) {
    return ghost(id, position, Box{{0.25F, 0.05F, 0.05F}}, 1);
}

JointDef joint(BodyId a, BodyId b, const JointKind& kind, Pose anchor) {
    return {.id = b, .body_a = a, .body_b = b, .kind = kind, .anchor = anchor};
}

Scene rig_scene(const Settings& settings, std::vector<BodyDef> bodies,
                std::vector<JointDef> joints) {
    bodies.push_back({.id = post_id, .type = BodyType::static_body});
    return {.settings = settings, .bodies = std::move(bodies), .joints = std::move(joints)};
}

World rig(const Settings& settings, std::vector<BodyDef> bodies, std::vector<JointDef> joints) {
    return must(World::create(rig_scene(settings, std::move(bodies), std::move(joints))));
}

World hung(const Settings& settings, const BodyDef& body, const JointKind& kind, Pose anchor) {
    return rig(settings, {body}, {joint(post_id, body.id, kind, anchor)});
}

Scene chain(const Settings& settings, std::uint32_t count, const JointKind& kind) {
    std::vector<BodyDef> links;
    std::vector<JointDef> joints;
    for (BodyId id = 1; id <= count; ++id) {
        links.push_back(link(id, {0.5 * id - 0.25, 0, 0}));
        joints.push_back(joint(id == 1 ? post_id : id - 1, id, kind, {{0.5 * (id - 1), 0, 0}}));
    }
    return rig_scene(settings, links, joints);
}

std::vector<JointKind> every_kind() {
    constexpr Limit limit{-0.3F, 0.4F};
    constexpr Spring soft{.frequency = 2, .damping_ratio = 0.5F};
    constexpr Spring stiff{.stiffness = 500, .damping = 10, .max_force = 200.0F};
    constexpr Motor motor{1, 2};
    constexpr VectorMotor vector_motor{{0, 1, 1}, 2};
    constexpr JointAxis axis{limit, soft, motor};
    return {BallJoint{},
            BallJoint{0.5F, limit, soft, {}, vector_motor},
            HingeJoint{},
            HingeJoint{limit, stiff, motor},
            SliderJoint{},
            SliderJoint{limit, soft, motor},
            DistanceJoint{},
            DistanceJoint{0.1F, Limit{0, 0.3F}, stiff, motor},
            WeldJoint{},
            WeldJoint{stiff, soft},
            WheelJoint{},
            WheelJoint{axis, axis, motor},
            MotorJoint{},
            MotorJoint{vector_motor, vector_motor, soft, stiff},
            FilterJoint{},
            GeneralJoint{},
            GeneralJoint{axis, axis, axis, axis, axis, axis}};
}

JointState joint_state(const World& world, JointId id) { return world.joint(id).value(); }

double swing_of(const JointState& state) {
    const Vector z = rotate(state.rotation, south);
    return std::atan2(std::hypot(z.x, z.y), z.z);
}

double energy_of(const World& world) {
    double energy = 0;
    for (const BodyState& body : world.bodies()) {
        if (body.type != BodyType::dynamic) {
            continue;
        }
        const MassProperties mass = world.mass_properties(body.id).value();
        const Inertia& i = mass.inertia;
        const Vector w = unrotate(body.rotation, body.angular_velocity);
        energy += mass.mass * (dot(body.linear_velocity, body.linear_velocity) / 2 -
                               dot(world.settings().gravity, body.position)) +
                  (i.xx * w.x * w.x + i.yy * w.y * w.y + i.zz * w.z * w.z) / 2;
    }
    return energy;
}

void load(World& world, BodyId id, Vector force, Vector torque, Tick ticks) {
    for (Tick i = 0; i < ticks; ++i) {
        command(world, {ApplyForce{id, force.as<float>()}, ApplyTorque{id, torque.as<float>()}});
        world.step();
    }
}

Oscillation oscillation_of(World& world, int cycles, const std::function<double()>& signal) {
    // Each cycle runs from one fall through 0 to the next, and has one peak.
    std::vector<double> falls_s;
    std::vector<double> peaks;
    double before = signal();
    for (int tick = 0; static_cast<int>(falls_s.size()) <= cycles; ++tick) {
        if (tick == 3600) {
            throw std::runtime_error("it does not oscillate");
        }
        world.step();
        const double now = signal();
        if (before > 0 && now <= 0) {
            falls_s.push_back((tick + before / (before - now)) * tick_s);
            peaks.push_back(0);
        } else if (!peaks.empty()) {
            peaks.back() = std::max(peaks.back(), now);
        }
        before = now;
    }
    return {(falls_s.back() - falls_s.front()) / cycles,
            std::pow(peaks[peaks.size() - 2] / peaks.front(), 1.0 / (cycles - 1))};
}

}  // namespace isostep::test
