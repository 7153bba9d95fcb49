#include "isostep/drawing.hpp"

#include <gmock/gmock.h>

#include "observed.hpp"

namespace isostep::test {
namespace {

World world_of(std::vector<ShapeDef> shapes, BodyType type = BodyType::dynamic) {
    return make_world(space, {{.id = 1, .type = type, .shapes = std::move(shapes)}});
}

/// By the divergence theorem, so it is right only if they are closed and face outward.
double volume_within(const std::vector<Vec3>& corners) {
    double volume = 0;
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        const Vec3& a = corners[i];
        const Vec3& b = corners[i + 1];
        const Vec3& c = corners[i + 2];
        volume += (a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) +
                   a.z * (b.x * c.y - b.y * c.x)) /
                  6;
    }
    return volume;
}

TEST(Drawing, AHullsTrianglesEncloseItsVolumeAlsoWhenMirrored) {
    const World world = world_of({{.geometry = Cone{0.5F, 1, 16}, .scale = {2, -3, 1}}});
    const DrawnShape shape = drawn_shapes(world).at(0);
    ASSERT_EQ(shape.form, Form::hull);
    EXPECT_NEAR(1000 * volume_within(triangles_of(*shape.asset)), world.mass_properties(1)->mass,
                0.1);
}

TEST(Drawing, AHeightFieldHasTwoTrianglesForEachCellButItsHoles) {
    const HeightField field{
        .columns = 4, .rows = 3, .heights = std::vector<float>(12, 2), .holes = {1}};
    const DrawnShape shape =
        drawn_shapes(world_of({{.geometry = field, .scale = {1, 2, 3}}}, BodyType::static_body))
            .at(0);
    EXPECT_EQ(shape.size.z, 3);
    EXPECT_THAT(triangles_of(*shape.asset),
                ::testing::AllOf(::testing::SizeIs(3 * 2 * 5),
                                 ::testing::Each(::testing::Field(&Vec3::y, 2))));
}

TEST(Drawing, ACompoundIsItsChildrenInTheBodysFrame) {
    const Compound parts{{{Sphere{1}, {1, 0, 0}}, {Capsule{0.5F, 2}, {0, 1, 0}}}};
    const std::vector<DrawnShape> shapes =
        drawn_shapes(world_of({{.geometry = parts, .position = {0, 0, 5}, .scale = {2, 2, 2}}}));
    ASSERT_EQ(shapes.size(), 2U);
    EXPECT_TRUE(near(shapes[0].position, {2, 0, 5}, 1e-6));
    EXPECT_TRUE(near(shapes[0].size, {2, 2, 2}, 1e-6));
    EXPECT_EQ(shapes[1].form, Form::capsule);
    EXPECT_TRUE(near(shapes[1].size, {1, 4, 1}, 1e-6));
}

TEST(Drawing, TheDigestFollowsTheShapesAndNotTheMotion) {
    World world = world_of({{Sphere{1}}});
    const Hash before = shapes_digest(world);
    ASSERT_TRUE(world.apply({{SetVelocity{1, Vec3{1, 0, 0}}}}).ok());
    world.step();
    EXPECT_EQ(shapes_digest(world), before);
    ASSERT_TRUE(world.create_body({.shapes = {{Sphere{1}}}}).ok());
    EXPECT_NE(shapes_digest(world), before);
    EXPECT_TRUE(body_record(world, 2).has_value());
    EXPECT_FALSE(body_record(world, 3).has_value());
}

}  // namespace
}  // namespace isostep::test
