#include "level/gltf/motion.hpp"

#include <algorithm>
#include <cmath>

namespace isostep::formats::gltf {
namespace {

// These stand for infinity where no lock can. A larger ratio would drown the others in rounding.
constexpr double heavy_kg = 1e9;
constexpr double heavy_inertia_ratio = 1e4;

constexpr Allowed amount = between(0, 1e30);

/// From the node's axes to the body's.
glm::dmat3 mirror_of(const Node& node) {
    glm::dmat3 mirror(1);
    mirror[0][0] = Transform::of(*node.world).scale.x < 0 ? -1 : 1;
    return mirror;
}

/// Locks hold the world's axes. So they serve only if nothing can turn the infinite ones away.
bool lock_turning(const glm::dvec3& moments, const glm::dmat3& axes, BodyDef& body) {
    const glm::dvec3 is_free = glm::sign(moments);
    if (is_free.x + is_free.y + is_free.z > 1) {
        return false;
    }
    const glm::dvec3 free_axis = glm::abs(widened(body.rotation) * (axes * is_free));
    const glm::bvec3 locked = glm::lessThan(free_axis, glm::dvec3(1e-4));
    const glm::dvec3 locked_spin = widened(body.angular_velocity) * glm::dvec3(locked);
    if (int{locked.x} + int{locked.y} + int{locked.z} < 2 || glm::length(locked_spin) > 1e-4) {
        return false;
    }
    body.locks.angular_x = locked.x;
    body.locks.angular_y = locked.y;
    body.locks.angular_z = locked.z;
    return true;
}

void apply_inertia(LevelBuilder& builder, const Node& node, const NodePhysics& physics,
                   BodyDef& body) {
    const Value given = physics.motion["inertiaDiagonal"];
    glm::dvec3 moments = given.vector(glm::dvec3(0), amount) * builder.unit() * builder.unit();
    const double greatest = std::max({moments.x, moments.y, moments.z});
    const bool has_zero = std::min({moments.x, moments.y, moments.z}) == 0;
    // To OMI, 0 means that it comes from the shapes.
    if (!given || (physics.dialect == Dialect::omi && has_zero)) {
        if (greatest > 0) {
            builder.warn("an inertia that is partly 0 is replaced by that of the shapes",
                         node.place);
        }
        return;
    }
    const glm::dmat3 axes =
        mirror_of(node) * glm::mat3_cast(physics.motion["inertiaOrientation"].rotation());
    double infinite = greatest;
    if (has_zero && !lock_turning(moments, axes, body)) {
        builder.warn("an infinite mass or inertia that no lock can hold is made very large",
                     node.place);
        infinite = heavy_inertia_ratio * (greatest > 0 ? greatest : heavy_inertia_ratio);
    }
    if (infinite == 0) {
        return;
    }
    glm::dmat3 scaled = axes;
    for (int i = 0; i < 3; ++i) {
        scaled[i] *= moments[i] > 0 ? moments[i] : infinite;
    }
    const glm::dmat3 tensor = scaled * glm::transpose(axes);
    body.inertia = {narrowed(tensor[0][0]), narrowed(tensor[1][1]), narrowed(tensor[2][2]),
                    narrowed(tensor[0][1]), narrowed(tensor[0][2]), narrowed(tensor[1][2])};
}

void apply_mass(LevelBuilder& builder, const Node& node, const NodePhysics& physics,
                BodyDef& body) {
    const Value given = physics.motion["mass"];
    if (!given && physics.dialect == Dialect::khr) {
        return;
    }
    if (const double mass = given.number(1, between(0, limits::max_mass_kg)); mass > 0) {
        body.mass = narrowed(std::max(mass, 1.001 * limits::min_mass_kg));
    } else if (widened(body.linear_velocity) == glm::dvec3(0)) {
        body.locks.linear_x = body.locks.linear_y = body.locks.linear_z = true;
    } else {
        builder.warn("an infinite mass or inertia that no lock can hold is made very large",
                     node.place);
        body.mass = narrowed(heavy_kg);
        body.gravity_scale = 0;
    }
}

}  // namespace

BodyType type_of(const NodePhysics& physics) {
    const Value& motion = physics.motion;
    if (physics.dialect == Dialect::khr || !motion["type"]) {
        return motion["isKinematic"].flag() ? BodyType::kinematic : BodyType::dynamic;
    }
    const std::size_t type = motion["type"].choice({"static", "trigger", "kinematic", "character",
                                                    "animatable", "dynamic", "rigid", "vehicle"});
    if (type < 2) {
        return BodyType::static_body;
    }
    return type < 5 ? BodyType::kinematic : BodyType::dynamic;
}

void apply_motion(LevelBuilder& builder, const Node& node, const NodePhysics& physics,
                  BodyDef& body) {
    const Value& motion = physics.motion;
    const Transform pose = Transform::of(*node.world);
    // Khronos has velocities in the node's axes, and Godot writes them in the file's.
    const glm::dmat3 axes =
        physics.dialect == Dialect::khr
            ? glm::mat3_cast(pose.rotation) * mirror_of(node)
            : glm::dmat3(builder.placement() * builder.basis()) / builder.unit();
    const glm::dvec3 velocity = axes * motion["linearVelocity"].vector() * builder.unit();
    const glm::dvec3 spin = axes * motion["angularVelocity"].vector() * glm::determinant(axes);
    if (body.type == BodyType::static_body) {
        if (velocity != glm::dvec3(0) || spin != glm::dvec3(0)) {
            builder.warn("the velocity of a static body is left out", node.place);
        }
        return;
    }
    body.linear_velocity = narrowed(velocity);
    body.angular_velocity = narrowed(spin);
    // Godot leaves it out where it comes from the shapes.
    if (motion["centerOfMass"]) {
        body.center_of_mass = narrowed(motion["centerOfMass"].vector() * pose.scale);
    }
    if (body.type == BodyType::dynamic) {
        body.gravity_scale = narrowed(motion["gravityFactor"].number(1, allowed::gravity_scale));
        apply_mass(builder, node, physics, body);
        apply_inertia(builder, node, physics, body);
    }
}

}  // namespace isostep::formats::gltf
