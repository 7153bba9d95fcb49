// Every convex kind against surfaces, held against the slow distance to each triangle.
#include <gtest/gtest.h>

#include <cmath>

#include "collision/collide_surface.hpp"
#include "engine/geometry/reference.hpp"
#include "engine/geometry/samples.hpp"
#include "engine/surface/terrains.hpp"
#include "geometry/surface_cooking.hpp"

namespace isostep {
namespace {

using geometry::Vec3d;
using reference::Gap;
using reference::Model;

constexpr float margin = 0.02F;

/// To the nearest triangle, or some distance over 1 m.
Gap gap_to(const Mesh& mesh, const Model& shape) {
    Gap least{1};
    for (std::size_t index = 0; index < mesh.indices.size() / 3; ++index) {
        const Vec3d a = widened(terrains::corner_of(mesh, index, 0));
        const Vec3d b = widened(terrains::corner_of(mesh, index, 1));
        const Vec3d c = widened(terrains::corner_of(mesh, index, 2));
        const Model triangle{{a, b, c}, {{0, 1}, {1, 2}, {2, 0}}, {cross(b - a, c - a)}};
        if (reference::gap_along(triangle, shape, normalized(shape.vertices[0] - a)) < least.size) {
            const Gap gap = reference::widest_gap(triangle, shape);
            least = gap.size < least.size ? gap : least;
        }
    }
    return least;
}

SurfaceManifolds collide_at(const CookedSurface& cooked, const Convex& shape,
                            const Transform& pose) {
    return collide_surface(
        {{cooked.surface.get()}, shape, widened(pose.position), pose.rotation, margin});
}

template <class Visit>
void for_each_point(const SurfaceManifolds& found, const Visit& visit) {
    for (const Manifold& manifold : std::span(found.manifolds.data(), found.count)) {
        for (const ManifoldPoint& point : std::span(manifold.points.data(), manifold.count)) {
            visit(manifold.normal, point);
        }
    }
}

float least_separation(const SurfaceManifolds& found) {
    float least = 1;
    for_each_point(found, [&](const Vec3&, const ManifoldPoint& point) {
        least = min(least, point.separation);
    });
    return least;
}

/// Rolling, jagged, or loose triangles.
Mesh random_mesh(samples::Random& random, std::uint32_t style) {
    if (style < 2) {
        const float roughness = style == 0 ? 0.015F : 0.3F;
        return terrains::mesh(5, 0.5F,
                              [&](float, float) { return random.between(-1, 1) * roughness; });
    }
    Mesh mesh;
    for (int i = 0; i < 4; ++i) {
        terrains::add_triangle(mesh, {random.within(1), random.within(1), random.within(1)});
    }
    return mesh;
}

/// Lowers the shape onto the plane y = 0 until it is `gap` above it.
Transform set_down(const Convex& shape, Transform pose, float gap) {
    const double above =
        reference::gap_along({{Vec3d{}}}, reference::model_of(shape, pose), {0, 1, 0});
    pose.position.y += gap - static_cast<float>(above);
    return pose;
}

class OnSurface : public ::testing::TestWithParam<ShapeKind> {};

TEST_P(OnSurface, TheNearestPointOrTheClearanceAgreesWithTheSlowDistance) {
    for (std::uint32_t trial = 0; trial < 90; ++trial) {
        SCOPED_TRACE(trial);
        samples::Random random(trial);
        const Mesh mesh = random_mesh(random, trial % 3);
        const CookedSurface cooked = *cook_surface(mesh);
        const samples::Shape shape = random.shape(GetParam(), 0.5F);
        Transform pose{random.within(0.5F) + Vec3{0, trial % 2 == 0 ? 2.0F : -2.0F, 0},
                       random.rotation()};
        Gap gap = gap_to(mesh, reference::model_of(shape, pose));
        while (gap.size > margin) {
            const SurfaceManifolds found = collide_at(cooked, shape, pose);
            if (found.count == 0 && gap.size < 1) {
                EXPECT_LE(found.clearance, gap.size + 1e-5);
            }
            EXPECT_GT(least_separation(found), margin - 0.005);
            pose.position -= gap.size < 1 ? narrowed(gap.direction * (gap.size - 0.01))
                                          : normalized(pose.position) * 0.9F;
            gap = gap_to(mesh, reference::model_of(shape, pose));
        }
        // Corners that overlap by less than 5 mm may pass each other.
        pose.position -= narrowed(gap.direction * (gap.size + (trial % 4 < 2 ? 0.001 : 0.008)));
        gap = gap_to(mesh, reference::model_of(shape, pose));
        const SurfaceManifolds found = collide_at(cooked, shape, pose);
        if (found.count > 0 || gap.size < -0.005 || shape.radius > 0 || trial % 3 == 0) {
            EXPECT_NEAR(least_separation(found), gap.size, 0.004);
        }
        const Model own = reference::model_of(shape, {{}, pose.rotation});
        for_each_point(found, [&](const Vec3& normal, const ManifoldPoint& point) {
            EXPECT_NEAR(length(normal), 1, 1e-5);
            // The higher end of a capsule gives a point that is a little inside it.
            const double outside = reference::signed_distance(own, point.position);
            EXPECT_LT(outside, 0.002);
            EXPECT_GT(outside, GetParam() == ShapeKind::capsule ? -margin : -0.002);
        });
    }
}

/// Level at y = 0: welded, as strips with T-junctions, and as blocks with walls between them.
std::vector<CookedSurface> level_floors() {
    Mesh strips;
    Mesh blocks;
    for (int i = 0; i < 64; ++i) {
        const int row = i / 8;
        const Vec3 corner{0.5F * static_cast<float>(i % 8) - 2, 0,
                          0.5F * static_cast<float>(row) - 2};
        terrains::add_parallelogram(strips,
                                    corner + Vec3{0.13F * static_cast<float>(row % 3), 0, 0},
                                    {0.5F, 0, 0}, {0, 0, 0.5F});
        terrains::add_box(blocks, corner - Vec3{0, 0.5F, 0}, corner + Vec3{0.5F, 0, 0.5F});
    }
    return {*cook_surface(terrains::mesh(40, 0.1F)), *cook_surface(terrains::field(1, 4)),
            *cook_surface(strips), *cook_surface(blocks)};
}

TEST_P(OnSurface, ALevelFloorOnlyPushesUp) {
    const std::vector<CookedSurface> floors = level_floors();
    for (std::uint32_t trial = 0; trial < 1200; ++trial) {
        SCOPED_TRACE(trial);
        samples::Random random(trial);
        const CookedSurface& floor = floors[trial % 4];
        const samples::Shape shape = random.shape(GetParam(), 0.5F);
        const Vec3 middle = (floor.bounds.lower + floor.bounds.upper) * 0.5F;
        const float gap = random.between(-0.001F, 0.002F);
        const Quat rotation = trial % 3 == 0 ? random.square_rotation() : random.rotation();
        const SurfaceManifolds found = collide_at(
            floor, shape, set_down(shape, {middle + random.within(0.5F), rotation}, gap));
        EXPECT_NEAR(least_separation(found), gap, 0.001);
        for_each_point(found, [&](const Vec3& normal, const ManifoldPoint& point) {
            // A face that lies within a few degrees of the floor may lend its normal.
            EXPECT_GT(normal.y, trial % 4 == 0 ? 0.999999F : 0.99F) << point.separation;
        });
    }
}

TEST_P(OnSurface, AShapeThatIsSunkIsPushedBackTheWayItCame) {
    const std::vector<CookedSurface> floors = level_floors();
    for (std::uint32_t trial = 0; trial < 150; ++trial) {
        SCOPED_TRACE(trial);
        samples::Random random(trial);
        const CookedSurface& floor = floors[trial % 2 == 0 ? 0 : 2];
        const samples::Shape shape = random.shape(GetParam(), 0.5F);
        const float depth = 0.8F * inner_radius_of(shape);
        const SurfaceManifolds found = collide_at(
            floor, shape, set_down(shape, {random.within(0.5F), random.rotation()}, -depth));
        EXPECT_LT(least_separation(found), -0.2F * depth);
        for_each_point(
            found, [](const Vec3& normal, const ManifoldPoint&) { EXPECT_GT(normal.y, 0.99F); });
    }
}

TEST_P(OnSurface, ExtremeSizesAndScalesGiveFiniteContacts) {
    for (std::uint32_t trial = 0; trial < 400; ++trial) {
        SCOPED_TRACE(trial);
        samples::Random random(trial);
        const auto any_size = [&] { return std::pow(10.0F, random.between(-4, 4)); };
        const CookedSurface cooked = *cook_surface(random_mesh(random, trial % 3));
        const float size = std::pow(10.0F, random.between(-2, 4));
        const samples::Shape shape = random.shape(GetParam(), size);
        const Convex& convex = shape;
        const SurfaceManifolds found =
            collide_surface({{cooked.surface.get(), {any_size(), -any_size(), any_size()}},
                             convex,
                             widened(random.within(trial % 5 == 0 ? 0 : size)),
                             trial % 2 == 0 ? random.rotation() : Quat{},
                             margin});
        ASSERT_TRUE(std::isfinite(found.clearance));
        for_each_point(found, [&](const Vec3& normal, const ManifoldPoint& point) {
            ASSERT_NEAR(length(normal), 1, 1e-4);
            ASSERT_LT(length(point.position), 4 * size + margin);
            ASSERT_LT(abs(point.separation), 4 * size + margin);
        });
    }
}

INSTANTIATE_TEST_SUITE_P(Kinds, OnSurface,
                         ::testing::Values(ShapeKind::sphere, ShapeKind::capsule, ShapeKind::box,
                                           ShapeKind::hull));

TEST(OnSurfaces, ABoxOverThousandsOfTrianglesStandsOnItsFourCorners) {
    const SurfaceManifolds found = collide_at(*cook_surface(terrains::mesh(80, 0.1F)),
                                              samples::box({3, 1, 3}), {{0.03F, 1, 0.02F}});
    ASSERT_EQ(found.count, 1);
    ASSERT_EQ(found.manifolds[0].count, 4);
    for (const ManifoldPoint& point : found.manifolds[0].points) {
        EXPECT_LT(length(abs(point.position) - Vec3{3, 1, 3}), 1e-5);
    }
}

TEST(OnSurfaces, TheFloorDoesNotHideTheFootOfAPillar) {
    Mesh mesh = terrains::mesh(1, 10);
    terrains::add_parallelogram(mesh, {0, 0, 0}, {0, 2, 0}, {1, 0, 1});
    terrains::add_parallelogram(mesh, {0, 0, 0}, {0, 2, 0}, {1, 0, -1});
    // A pyramid whose base, on the floor, reaches a millimetre past the pillar's edge.
    const samples::Shape pyramid =
        samples::hull({{1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}, {0, 1, 0}});
    float most_sideways = 0;
    for_each_point(collide_at(*cook_surface(mesh), pyramid, {{-0.999F, -1e-4F, 0}}),
                   [&](const Vec3& normal, const ManifoldPoint&) {
                       most_sideways = min(most_sideways, normal.x);
                   });
    EXPECT_LT(most_sideways, -0.7F);
}

TEST(OnSurfaces, AShapeFarAboveTerrainHasAClearanceToMatch) {
    const CookedSurface cooked = *cook_surface(terrains::mesh(
        40, 0.5F, [](float x, float z) { return 0.1F * std::sin(x) * std::sin(z); }));
    EXPECT_GT(collide_at(cooked, samples::box({1, 1, 1}), {{0, 4, 0}}).clearance, 2.5F);
}

}  // namespace
}  // namespace isostep
