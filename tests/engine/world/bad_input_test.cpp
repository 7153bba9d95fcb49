// Bad input is refused with the field at fault, and changes nothing.
#include <limits>

#include "fixtures.hpp"

namespace isostep::test {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr Quat zero_rotation{0, 0, 0, 0};
constexpr BodyId dynamic_id = 1;
constexpr BodyId kinematic_id = 2;
constexpr BodyId unknown_id = 77;

/// Each case is the path of the field at fault, and a value that holds the fault.
template <class T>
using Cases = std::vector<std::pair<std::string, T>>;

Cases<ShapeDef> bad_shapes() {
    const Sphere good{1};
    return {{"sphere.radius", {Sphere{0}}},
            {"sphere.radius", {Sphere{-1}}},
            {"sphere.radius", {Sphere{nan}}},
            {"sphere.radius", {Sphere{infinity}}},
            {"capsule.radius", {Capsule{0, 1}}},
            {"capsule.half_height", {Capsule{1, -1}}},
            {"box.half_extents.y", {Box{{1, 0, 1}}}},
            {"hull.points[3]", {Hull{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, nan}}}}},
            {"position.z", {.geometry = good, .position = {0, 0, infinity}}},
            {"rotation", {.geometry = good, .rotation = zero_rotation}},
            {"density", {.geometry = good, .density = 0}},
            {"material.friction", {.geometry = good, .material = {.friction = -0.1F}}},
            {"material.restitution", {.geometry = good, .material = {.restitution = 1.5F}}}};
}

Cases<BodyDef> bad_bodies() {
    Cases<BodyDef> cases{{"name", {.name = std::string(limits::max_name_bytes + 1, 'a')}},
                         {"name", {.name = "\xff\xfe"}},
                         {"type", {.type = BodyType{9}}},
                         {"position.x", {.position = {nan, 0, 0}}},
                         {"position.y", {.position = {0, 2 * limits::max_coordinate_m, 0}}},
                         {"rotation", {.rotation = zero_rotation}},
                         {"rotation", {.rotation = {nan, 0, 0, 1}}},
                         {"linear_velocity.y", {.linear_velocity = {0, -infinity, 0}}},
                         {"angular_velocity.z", {.angular_velocity = {0, 0, nan}}},
                         {"shapes[0]", {.shapes = {ShapeDef{}}}},
                         {"mass", {.mass = 0.0F}},
                         {"mass", {.mass = -1.0F}},
                         {"center_of_mass.x", {.center_of_mass = Vec3{nan, 0, 0}}},
                         {"inertia", {.inertia = Inertia{.xx = 1, .yy = -1, .zz = 1}}},
                         {"inertia", {.inertia = Inertia{.xx = 1, .yy = 1, .zz = 1, .xy = 2}}},
                         {"linear_damping", {.linear_damping = -1}},
                         {"angular_damping", {.angular_damping = nan}},
                         {"gravity_scale", {.gravity_scale = infinity}},
                         {"sleep_speed", {.sleep_speed = -1}}};
    for (const auto& [field, shape] : bad_shapes()) {
        cases.emplace_back("shapes[1]." + field, BodyDef{.shapes = {{Sphere{1}}, shape}});
    }
    return cases;
}

Cases<Command> bad_values() {
    const Vec3 bad{0, nan, 0};
    const Position nowhere{0, std::numeric_limits<double>::infinity(), 0};
    Cases<Command> cases{
        {"teleport_body.position.y", TeleportBody{dynamic_id, nowhere}},
        {"teleport_body.rotation", TeleportBody{dynamic_id, {}, zero_rotation}},
        {"set_velocity.linear_velocity.y", SetVelocity{dynamic_id, bad}},
        {"set_velocity.angular_velocity.y", SetVelocity{dynamic_id, {}, bad}},
        {"set_kinematic_target.position.y", SetKinematicTarget{kinematic_id, nowhere}},
        {"set_kinematic_target.rotation", SetKinematicTarget{kinematic_id, {}, zero_rotation}},
        {"apply_force.force.y", ApplyForce{dynamic_id, bad}},
        {"apply_force.point.y", ApplyForce{dynamic_id, {}, nowhere}},
        {"apply_torque.torque.y", ApplyTorque{dynamic_id, bad}},
        {"apply_impulse.impulse.y", ApplyImpulse{dynamic_id, bad}},
        {"apply_impulse.angular_impulse.y", ApplyImpulse{dynamic_id, {}, {}, bad}},
        {"change_body.mass", ChangeBody{.id = dynamic_id, .mass = 0.0F}},
        {"change_body.inertia", ChangeBody{.id = dynamic_id, .inertia = Inertia{.xx = -1}}},
        {"change_shape.density", ChangeShape{.body_id = dynamic_id, .density = -5.0F}},
        {"change_shape.friction", ChangeShape{.body_id = dynamic_id, .friction = nan}},
        {"change_settings.gravity.y", ChangeSettings{bad}},
        {"create_seat.controller.force.force", SeatDef{0, 0, Controller{ForceController{nan}}}}};
    for (const auto& [field, body] : bad_bodies()) {
        cases.emplace_back("create_body." + field, body);
    }
    return cases;
}

/// The status of a batch that holds a good command and then `bad`. It must have changed nothing.
Status refusal_of(const Command& bad) {
    World world =
        must(World::create({.bodies = {ground(), cube(dynamic_id, {0, 0.5, 0}),
                                       typed(BodyType::kinematic, cube(kinematic_id, {5, 5, 5}))},
                            .seats = {{.id = 1}}}));
    world.step();
    const Hash before = world.hash();
    Status status = world.apply({{ApplyImpulse{dynamic_id, {100, 0, 0}}, bad}}).status();
    EXPECT_EQ(world.hash(), before) << status.to_string();
    return status;
}

void expect_refused(Code code, const Cases<Command>& cases) {
    for (const auto& [field, each] : cases) {
        EXPECT_TRUE(blames(refusal_of(each), code, "commands[1]." + field));
    }
}

TEST(BadInput, ABadValueInACommand) {
    expect_refused(Code::invalid_argument, bad_values());
    EXPECT_TRUE(blames(refusal_of({}), Code::invalid_argument, "commands[1]"));
}

TEST(BadInput, ABadValueIsFoundWithoutAWorld) {
    AssetStore store;
    for (const auto& [field, each] : bad_values()) {
        EXPECT_TRUE(blames(check(Batch{{each}}, store).status(), Code::invalid_argument,
                           "commands[0]." + field));
    }
    EXPECT_TRUE(check(Batch{{DestroyBody{unknown_id}}}, store).ok());
}

TEST(BadInput, AnUnknownId) {
    expect_refused(Code::not_found, {{"destroy_body.id", DestroyBody{unknown_id}},
                                     {"teleport_body.id", TeleportBody{unknown_id}},
                                     {"set_velocity.id", SetVelocity{unknown_id}},
                                     {"set_kinematic_target.id", SetKinematicTarget{unknown_id}},
                                     {"apply_force.id", ApplyForce{unknown_id}},
                                     {"apply_torque.id", ApplyTorque{unknown_id}},
                                     {"apply_impulse.id", ApplyImpulse{unknown_id}},
                                     {"change_body.id", ChangeBody{unknown_id}},
                                     {"change_shape.body_id", ChangeShape{unknown_id}},
                                     {"change_shape.shape", ChangeShape{dynamic_id, 1}},
                                     {"create_seat.body_id", SeatDef{0, unknown_id}},
                                     {"change_seat.id", ChangeSeat{unknown_id}},
                                     {"change_seat.body_id", ChangeSeat{1, unknown_id}},
                                     {"destroy_seat.id", DestroySeat{unknown_id}}});
}

TEST(BadInput, ARepeatedId) {
    expect_refused(Code::already_exists,
                   {{"create_body.id", ball(ground_id, {})}, {"create_seat.id", SeatDef{1}}});
    EXPECT_EQ(World::create({.bodies = {ball(1, {}), ball(1, {})}}).status().field, "bodies[1].id");
    EXPECT_EQ(World::create({.seats = {{.id = 4}, {.id = 4}}}).status().field, "seats[1].id");
}

TEST(BadInput, ABodyOfTheWrongType) {
    expect_refused(Code::failed_precondition,
                   {{"set_velocity.id", SetVelocity{ground_id, Vec3{1, 0, 0}}},
                    {"set_kinematic_target.id", SetKinematicTarget{dynamic_id, Position{}}},
                    {"apply_force.id", ApplyForce{kinematic_id}},
                    {"apply_torque.id", ApplyTorque{ground_id}},
                    {"apply_impulse.id", ApplyImpulse{kinematic_id}},
                    {"create_seat.body_id", SeatDef{0, ground_id}},
                    {"change_seat.body_id", ChangeSeat{1, kinematic_id}}});
}

TEST(BadInput, ABadValueInAScene) {
    Cases<Scene> cases{{"settings.gravity.x", {.settings = {.gravity = {nan, 0, 0}}}},
                       {"settings.tick_rate", {.settings = {.tick_rate = 0}}},
                       {"settings.substeps", {.settings = {.substeps = limits::max_substeps + 1}}},
                       {"script[0].tick", {.script = {{.tick = 0}}}},
                       {"script[0].commands[0].apply_torque.torque.x",
                        {.script = {{3, {ApplyTorque{1, {nan, 0, 0}}}}}}}};
    for (const auto& [field, body] : bad_bodies()) {
        cases.emplace_back("bodies[1]." + field, Scene{.bodies = {ground(), body}});
    }
    for (const auto& [field, scene] : cases) {
        EXPECT_TRUE(blames(World::create(scene).status(), Code::invalid_argument, field));
    }
}

TEST(BadInput, AnOversizedBatchIsRefusedWithItsLimit) {
    const Batch batch{std::vector<Command>(limits::max_commands_per_batch + 1, ChangeSettings{})};
    const Status status = World().apply(batch).status();
    EXPECT_EQ(status.field, "commands");
    EXPECT_NE(status.message.find(std::to_string(limits::max_commands_per_batch)),
              std::string::npos)
        << status.message;
}

TEST(BadInput, AFrameWithAnUnknownKeyOrCutShortDoesNotDecode) {
    const std::string bytes = encode_frame({.tick = 1, .batches = {{{ball(1, {})}}}});
    EXPECT_TRUE(decode_frame(bytes).ok());
    EXPECT_FALSE(decode_frame(bytes.substr(0, bytes.size() - 1)).ok());
    // Field 15, a varint of 1.
    EXPECT_FALSE(decode_frame(bytes + "\x78\x01").ok());
}

TEST(ExtremeInput, TheLimitsThemselvesKeepTheStateFinite) {
    const auto load = static_cast<float>(limits::max_load / 2);
    const auto speed = static_cast<float>(limits::max_velocity);
    const BodyDef speck{.id = 1, .position = {0, 1, 0}, .shapes = {{Box{{2e-4F, 1e-3F, 2e-4F}}}}};
    const BodyDef mountain{.id = 2,
                           .shapes = {{.geometry = Box{{1e5F, 1, 1e5F}}, .density = 1e6F}}};
    World world = make_world({.gravity = {0, -1e5F, 0}, .tick_rate = 1, .substeps = 1},
                             {ground({1000, 1}), speck, mountain,
                              moving(cube(3, {0, 1, 0}), {speed, -speed, 0}, {speed, 1, speed})});
    for (int tick = 1; tick <= 20; ++tick) {
        command(world, {ApplyImpulse{1, {load, 0, 0}, Position{0, 1e9, 0}, {load, load, 0}},
                        ApplyForce{3, {0, -load, 0}, Position{1e9, 0, 0}}});
        world.step();
        for (const BodyState& body : world.bodies()) {
            ASSERT_TRUE(std::isfinite(length(body.position) + length(body.linear_velocity) +
                                      length(body.angular_velocity) + body.rotation.w))
                << "body " << body.id << " on tick " << tick;
        }
    }
    EXPECT_EQ(must(World::from_snapshot(world.snapshot())).hash(), world.hash());
}

}  // namespace
}  // namespace isostep::test
