#include <iostream>

#include "isostep/world.hpp"

int main() {
    using namespace isostep;
    const BodyDef mast{.id = 1, .type = BodyType::static_body};
    const BodyDef arm{.id = 2, .position = {1, 5, 0}, .shapes = {{Box{{1, 0.05F, 0.05F}}}}};
    const BodyDef crate{.id = 3, .position = {2, 3, 0}, .shapes = {{Box{{0.2F, 0.2F, 0.2F}}}}};
    // A motor lifts the arm to its limit. The crate hangs from the arm's tip.
    const JointDef hinge{.id = 1,
                         .body_a = 1,
                         .body_b = 2,
                         .kind = HingeJoint{.limit = Limit{0, 1}, .motor = Motor{0.5F, 5000}},
                         .anchor = Pose{{0, 5, 0}}};
    const JointDef rope{.id = 2,
                        .body_a = 2,
                        .body_b = 3,
                        .kind = DistanceJoint{.limit = Limit{0, 2}},
                        .frame_a = {{1, 0, 0}},
                        .break_force = 50'000};
    World world = *World::create({.bodies = {mast, arm, crate}, .joints = {hinge, rope}});
    while (world.tick() < 180) {
        world.step();
    }
    std::cout << "the arm stands at " << world.joint(1)->angle << " rad, and the rope bears "
              << world.joint(2)->force.y << " N\n";
}
