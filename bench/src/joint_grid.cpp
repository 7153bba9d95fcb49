// A hanging net of ball joints, with no contacts.
#include <limits>

#include "figures.hpp"
#include "scenes.hpp"

namespace isostep::bench {
namespace {

constexpr BodyId side = 100;

/// `to_joint` leads from the earlier body's centre half way to the later one's.
JointDef link(BodyId earlier, BodyId later, float to_joint_x, float to_joint_y) {
    return {.body_a = earlier,
            .body_b = later,
            .kind = BallJoint{},
            .frame_a = {{to_joint_x, to_joint_y, 0}},
            .frame_b = {{-to_joint_x, -to_joint_y, 0}}};
}

Scene make_scene() {
    constexpr std::uint64_t category = 2;
    const ShapeDef knot{.geometry = Sphere{0.4F}, .filter = {category, ~category}};
    Scene scene{.settings = shared_settings};
    scene.settings.can_sleep = false;
    for (BodyId column = 0; column < side; ++column) {
        for (BodyId row = 0; row < side; ++row) {
            const BodyId id = 1 + column * side + row;
            scene.bodies.push_back({.id = id,
                                    .type = row == 0 ? BodyType::static_body : BodyType::dynamic,
                                    .position = {1.0 * column, 0.0 - row, 0},
                                    .shapes = {knot}});
            if (row > 0) {
                scene.joints.push_back(link(id - 1, id, 0, -0.5F));
            }
            if (column > 0) {
                scene.joints.push_back(link(id - side, id, 0.5F, 0));
            }
        }
    }
    return scene;
}

std::vector<Figure> measure(const std::vector<BodyState>& /*start*/, const World& end) {
    constexpr double no_ground = std::numeric_limits<double>::lowest();
    return {mean_gap_mm(end, 2), worst_gap_mm(end, 12), lost_bodies(end, no_ground)};
}

}  // namespace

Benchmark joint_grid() {
    return {.name = "joint_grid",
            .ticks = 100,
            .make_scene = make_scene,
            .measure = measure,
            .min_mean_awake = 9900};
}

}  // namespace isostep::bench
