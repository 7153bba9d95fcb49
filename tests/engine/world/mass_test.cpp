// Mass properties against the textbook's formulas, and hulls from awkward points.
#include "fixtures.hpp"

namespace isostep::test {
namespace {

MassProperties properties_of(const BodyDef& body) {
    World world;
    return world.mass_properties(must(world.create_body(body))).value();
}

void expect_mass(const MassProperties& actual, double mass, Vector centre, Vector diagonal,
                 Vector products = {}) {
    const Inertia& i = actual.inertia;
    EXPECT_NEAR(actual.mass, mass, 1e-4 * mass);
    EXPECT_TRUE(near(actual.center_of_mass, centre, 1e-4));
    EXPECT_TRUE(near({i.xx, i.yy, i.zz}, diagonal, 1e-4 * length(diagonal)));
    EXPECT_TRUE(near({i.xy, i.xz, i.yz}, products, 1e-4 * length(diagonal)));
}

TEST(Mass, OfASphere) {
    const double mass = 500 * 4.0 / 3 * pi * 8;
    expect_mass(properties_of({.shapes = {{.geometry = Sphere{2}, .density = 500}}}), mass, {},
                0.4 * mass * 4 * Vector{1, 1, 1});
}

TEST(Mass, OfABoxTurnedWithinItsBody) {
    const double mass = 1000.0 * 2 * 4 * 6;
    expect_mass(properties_of({.shapes = {{.geometry = Box{{1, 2, 3}},
                                           .rotation = turn({0, 0, 1}, pi / 2)}}}),
                mass, {}, mass / 3 * Vector{1 + 9, 4 + 9, 1 + 4});
}

TEST(Mass, OfACapsuleIsThatOfItsSlices) {
    constexpr double radius = 0.5;
    constexpr double half_height = 1;
    constexpr int slices = 3000;
    constexpr double thickness = 2 * (radius + half_height) / slices;
    double mass = 0;
    Vector inertia;
    for (int i = 0; i < slices; ++i) {
        const double y = (i + 0.5) * thickness - radius - half_height;
        const double into_cap = std::max(0.0, std::abs(y) - half_height);
        const double r2 = radius * radius - into_cap * into_cap;
        const double disc = 1000 * pi * r2 * thickness;
        mass += disc;
        inertia = inertia + disc * Vector{r2 / 4 + y * y, r2 / 2, r2 / 4 + y * y};
    }
    expect_mass(properties_of({.shapes = {{.geometry = Capsule{radius, half_height}}}}), mass, {},
                inertia);
}

TEST(Mass, OfATetrahedron) {
    const Hull hull{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const double mass = 1000.0 / 6;
    expect_mass(properties_of({.shapes = {{.geometry = hull}}}), mass, {0.25, 0.25, 0.25},
                mass * 3 / 40 * Vector{1, 1, 1}, mass / 80 * Vector{1, 1, 1});
}

TEST(Mass, ShapesAddUpByTheParallelAxisTheorem) {
    BodyDef body = cube(1, {});
    body.shapes.push_back(body.shapes[0]);
    body.shapes[1].position = {4, 4, 0};
    body.shapes[1].density = 3000;
    // The reduced mass is 750 kg, and the centres are 4 m apart on X and on Y.
    expect_mass(properties_of(body), 4000, {3, 3, 0},
                4000.0 / 6 * Vector{1, 1, 1} + 750 * Vector{16, 16, 32}, {-750 * 16, 0, 0});
}

TEST(Mass, WhatIsGivenOutrightWinsAndTheRestIsScaledToIt) {
    BodyDef body = cube(1, {});
    body.mass = 12;
    expect_mass(properties_of(body), 12, {}, {2, 2, 2});
    body.center_of_mass = Vec3{0, -0.25F, 0};
    body.inertia = Inertia{.xx = 3, .yy = 4, .zz = 5, .xy = 0.5F};
    expect_mass(properties_of(body), 12, {0, -0.25, 0}, {3, 4, 5}, {0.5, 0, 0});
}

TEST(Mass, ABodyWithoutShapesWeighsOneKilogramAndFalls) {
    World world = make_world(earth, {ground(), {.id = 1}});
    EXPECT_EQ(world.mass_properties(1).value().mass, 1);
    step(world, 60);
    EXPECT_TRUE(near(state(world, 1).linear_velocity, {0, -gravity, 0}, 1e-3));
}

TEST(Hulls, PointsThatSpanNoVolumeAreRefused) {
    constexpr float tiny = 1e-23F;
    for (const Hull& hull : {Hull{}, Hull{{{0, 0, 0}, {1, 1, 1}}},
                             Hull{{{0, 0, 0}, {1, 0, 1}, {0, 1, 1}, {1, 1, 2}, {2, 3, 5}}},
                             Hull{{{0, 0, 0}, {tiny, 0, 0}, {0, tiny, 0}, {0, 0, tiny}}}}) {
        EXPECT_TRUE(blames(World::create({.bodies = {{.shapes = {{.geometry = hull}}}}}).status(),
                           Code::invalid_argument, "bodies[0].shapes[0].hull"));
    }
}

TEST(Hulls, RepeatedCubeCornersMakeACube) {
    Hull hull;
    for (int i = 0; i < 40; ++i) {
        const auto side = [&](int period) { return i / period % 2 == 0 ? -0.5F : 0.5F; };
        hull.points.push_back({side(1), side(2), side(4)});
    }
    World world = make_world(
        earth, {ground(), {.id = 1, .position = {0, 1, 0}, .shapes = {{.geometry = hull}}}});
    expect_mass(world.mass_properties(1).value(), 1000, {}, 1000.0 / 6 * Vector{1, 1, 1});
    step_until_asleep(world);
    EXPECT_TRUE(near(state(world, 1).position, {0, 0.5, 0}, 0.005));
}

TEST(Hulls, TwoThousandPointsOnATorusMakeADiscThatLiesFlat) {
    constexpr double major = 2;
    constexpr double minor = 0.5;
    Hull hull;
    for (int around = 0; around < 100; ++around) {
        for (int through = 0; through < 20; ++through) {
            const double a = 2 * pi * around / 100;
            const double b = 2 * pi * through / 20;
            const double r = major + minor * std::cos(b);
            hull.points.push_back(
                Vector{r * std::cos(a), minor * std::sin(b), r * std::sin(a)}.as<float>());
        }
    }
    World world = make_world(
        earth, {ground(), {.id = 1, .position = {0, 1, 0}, .shapes = {{.geometry = hull}}}});
    // A cylinder, and by Pappus's theorem the half disc swept around it.
    const double volume =
        pi * major * major * 2 * minor + pi * pi * minor * minor * (major + 4 * minor / (3 * pi));
    EXPECT_NEAR(world.mass_properties(1).value().mass, 1000 * volume, 0.05 * 1000 * volume);
    step_until_asleep(world);
    EXPECT_TRUE(near(state(world, 1).position, {0, minor, 0}, 0.02));
}

}  // namespace
}  // namespace isostep::test
