#include "ragdoll.hpp"

#include <array>
#include <cmath>

#include "bhaskara.hpp"
#include "solids.hpp"

namespace isostep::bench {
namespace {

enum BoneNumber : std::uint8_t {
    pelvis,
    spine_01,
    spine_02,
    spine_03,
    neck,
    head,
    thigh_l,
    calf_l,
    thigh_r,
    calf_r,
    upper_arm_l,
    lower_arm_l,
    upper_arm_r,
    lower_arm_r
};

struct Bone {
    /// From the feet, m.
    Position position;
    Quat rotation;
    // Its capsule's, within the bone, m.
    Position end_1;
    Position end_2;
    float radius = 0;
};

struct Link {
    BoneNumber parent{};
    BoneNumber bone{};
    JointKind kind;
    JointFrame on_parent;
    JointFrame on_bone;
};

// Every joint springs back to its zero pose, against a motor that acts as friction.
constexpr Spring muscle{.frequency = 1, .damping_ratio = 0.7F};
constexpr float usual_friction_n_m = 5;

constexpr float radians(double degrees) { return static_cast<float>(degrees * radians_per_degree); }

constexpr BallJoint ball(double cone_degrees, double lower_degrees, double upper_degrees,
                         float friction_n_m = usual_friction_n_m) {
    return {.cone_limit = radians(cone_degrees),
            .twist_limit = Limit{radians(lower_degrees), radians(upper_degrees)},
            .spring = muscle,
            .motor = VectorMotor{.max_force = friction_n_m}};
}

constexpr HingeJoint hinge(double lower_degrees, double upper_degrees) {
    return {.limit = Limit{radians(lower_degrees), radians(upper_degrees)},
            .spring = muscle,
            .motor = Motor{.max_force = usual_friction_n_m}};
}

// clang-format off
constexpr std::array<Bone, ragdoll_bones> bones{{
    // pelvis
    {{0, 0.932087, -0.051708}, {0.739169F, 0, 0, 0.67352F},
     {0.07, 0, -0.08}, {-0.07, 0, -0.08}, 0.13F},
    // spine_01
    {{0, 1.113505, -0.03481}, {0.739973F, 0, 0, 0.672637F},
     {0.06, 0, -0.052264}, {-0.06, 0, -0.052264}, 0.12F},
    // spine_02
    {{0, 1.194336, -0.027087}, {0.703611F, 0, 0, 0.710586F},
     {0.08, -0.015133, -0.091801}, {-0.08, -0.015133, -0.091801}, 0.1F},
    // spine_03
    {{0, 1.31043, -0.028232}, {0.669856F, 0.000001F, -0.000001F, 0.742491F},
     {0.11, -0.039753, -0.13}, {-0.11, -0.039753, -0.13}, 0.145F},
    // neck
    {{0, 1.575582, -0.055837}, {0.879922F, 0, 0, 0.475118F},
     {-0.000001, 0, -0.02}, {0, -0.005, -0.08}, 0.07F},
    // head
    {{0, 1.653348, -0.003241}, {0.750288F, 0, 0, 0.661111F},
     {-0.000001, 0.016892, -0.05869}, {0, -0.003629, -0.115072}, 0.0975F},
    // thigh_l
    {{0.090416, 0.986104, -0.03509}, {-0.703287F, -0.070715F, 0.053866F, 0.705327F},
     {0.023719, 0.006008, -0.039068}, {-0.064492, -0.004664, -0.424718}, 0.09F},
    // calf_l
    {{0.101198, 0.527027, -0.037374}, {-0.653328F, -0.06686F, 0.058582F, 0.751838F},
     {0.001778, 0, 0.009841}, {-0.078577, 0.014707, -0.41816}, 0.075F},
    // thigh_r
    {{-0.090416, 0.986104, -0.03509}, {-0.703287F, 0.070715F, -0.053865F, 0.705326F},
     {-0.023719, 0.006008, -0.039068}, {0.064492, -0.004664, -0.424718}, 0.09F},
    // calf_r
    {{-0.101198, 0.527027, -0.037373}, {-0.653327F, 0.06686F, -0.058582F, 0.751839F},
     {-0.00182, 0, 0.010071}, {0.077883, 0.014825, -0.418047}, 0.075F},
    // upper_arm_l
    {{0.20378, 1.484275, -0.115897}, {0.143082F, 0.69598F, -0.69013F, 0.13733F},
     {0, 0, 0}, {-0.091118, 0.037775, 0.229719}, 0.075F},
    // lower_arm_l
    {{0.305614, 1.242908, -0.117599}, {0.165048F, 0.563437F, -0.802002F, 0.109959F},
     {0, 0, 0}, {-0.142406, 0.039392, 0.261092}, 0.05F},
    // upper_arm_r
    {{-0.20378, 1.484276, -0.115899}, {0.143083F, -0.695978F, 0.690132F, 0.137329F},
     {0, 0, 0}, {0.091118, 0.037775, 0.229718}, 0.075F},
    // lower_arm_r
    {{-0.305614, 1.242907, -0.117599}, {0.165048F, -0.563437F, 0.802002F, 0.109959F},
     {0, 0, 0}, {0.142406, 0.039392, 0.261092}, 0.05F},
}};

constexpr std::array<Link, ragdoll_bones - 1> links{{
    {pelvis, spine_01, ball(25, -15, 15),
     {{0, 0, -0.182204F}, {-0.999999F, 0, 0, 0.001194F}},
     {{0, 0, -0.007736F}, {-1, 0, 0, 0}}},
    {spine_01, spine_02, ball(25, -15, 15),
     {{0, 0, -0.088935F}, {-0.998619F, 0, 0, -0.05254F}},
     {{0, 0, -0.008199F}, {-1, 0, 0, 0}}},
    {spine_02, spine_03, ball(15, -10, 10),
     {{0, 0, -0.124298F}, {-0.998921F, 0.000001F, -0.000001F, -0.046434F}},
     {{0, 0, 0}, {-1, 0, -0.000001F, 0}}},
    {spine_03, neck, ball(45, -15, 15, 4),
     {{0.000001F, -0.000259F, -0.266585F}, {-0.942192F, -0.000001F, 0, 0.335074F}},
     {{0, 0, 0}, {-1, 0, -0.000001F, 0}}},
    {neck, head, ball(15, -15, 15, 2),
     {{0, 0.001321F, -0.093873F}, {-0.974301F, 0, 0, -0.225251F}},
     {{0, 0.001268F, -0.005104F}, {-1, 0, 0, 0}}},
    {pelvis, thigh_l, ball(10, -60, 40),
     {{0.05F, 0.011537F, -0.055325F}, {-0.714896F, -0.022305F, -0.698361F, -0.02679F}},
     {{0, 0, 0}, {-0.002064F, 0.758987F, 0.017046F, 0.65088F}}},
    {thigh_l, calf_l, hinge(-5, 45),
     {{-0.069989F, 0.000253F, -0.453844F}, {-0.000677F, 0.760087F, 0.105674F, 0.641171F}},
     {{0, 0, 0}, {-0.044589F, 0.76554F, 0.053368F, 0.639619F}}},
    {pelvis, thigh_r, ball(10, -30, 60),
     {{-0.05F, 0.011537F, -0.055326F}, {-0.039089F, -0.714094F, 0.043177F, 0.697623F}},
     {{0, 0, 0}, {0.758805F, -0.019886F, -0.651012F, -0.001759F}}},
    {thigh_r, calf_r, hinge(-45, 5),
     {{0.069988F, 0.000253F, -0.453844F}, {0.760086F, -0.000675F, -0.641171F, -0.105676F}},
     {{0, 0, 0}, {0.76554F, -0.044589F, -0.639619F, -0.053368F}}},
    {spine_03, upper_arm_l, ball(60, -5, 5),
     {{0.20378F, -0.069369F, -0.181921F}, {-0.278486F, 0.4456F, -0.097014F, 0.845266F}},
     {{0, 0, 0}, {-0.201396F, -0.001586F, 0.90185F, 0.382234F}}},
    {upper_arm_l, lower_arm_l, hinge(-5, 60),
     {{-0.095482F, 0.039584F, 0.240723F}, {0.512487F, -0.180629F, 0.839474F, 0.003742F}},
     {{0, 0, 0}, {0.503803F, -0.029831F, 0.858168F, 0.094017F}}},
    {spine_03, upper_arm_r, ball(60, -5, 5),
     {{-0.203779F, -0.069371F, -0.181922F}, {-0.253621F, -0.414842F, 0.106962F, 0.867261F}},
     {{0, 0, 0}, {-0.201397F, 0.001587F, -0.90185F, 0.382233F}}},
    {upper_arm_r, lower_arm_r, hinge(-60, 5),
     {{0.095484F, 0.039585F, 0.240723F}, {-0.180627F, 0.512487F, -0.003744F, -0.839474F}},
     {{0, 0, 0}, {-0.029831F, 0.503803F, -0.094017F, -0.858169F}}},
}};
// clang-format on

ShapeDef capsule_of(const Bone& bone) {
    const Position& a = bone.end_1;
    const Position& b = bone.end_2;
    const Position axis{b.x - a.x, b.y - a.y, b.z - a.z};
    const double length = std::sqrt(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z);
    // The shortest turn from Y to the axis, which the engine scales to unit length.
    const Quat rotation{static_cast<float>(axis.z), 0, static_cast<float>(-axis.x),
                        static_cast<float>(length + axis.y)};
    return {.geometry = Capsule{bone.radius, static_cast<float>(length / 2)},
            .position = rounded((a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2),
            .rotation = rotation,
            .material = {.rolling_resistance = 0.2F}};
}

}  // namespace

void add_ragdoll(Batch& batch, BodyId first_id, const Position& feet, std::int32_t group) {
    for (std::uint32_t number = 0; number < ragdoll_bones; ++number) {
        const Bone& bone = bones[number];
        ShapeDef shape = capsule_of(bone);
        if (number == spine_01 || number == thigh_l || number == thigh_r) {
            shape.filter.group = group;
        }
        batch.commands.emplace_back(
            BodyDef{.id = first_id + number,
                    .position = {feet.x + bone.position.x, feet.y + bone.position.y,
                                 feet.z + bone.position.z},
                    .rotation = bone.rotation,
                    .shapes = {shape}});
    }
    for (const Link& link : links) {
        batch.commands.emplace_back(JointDef{.body_a = first_id + link.parent,
                                             .body_b = first_id + link.bone,
                                             .kind = link.kind,
                                             .frame_a = link.on_parent,
                                             .frame_b = link.on_bone});
    }
    batch.commands.emplace_back(JointDef{
        .body_a = first_id + thigh_l, .body_b = first_id + thigh_r, .kind = FilterJoint{}});
}

}  // namespace isostep::bench
