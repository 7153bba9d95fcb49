#include "geometry/convex.hpp"

#include <gtest/gtest.h>

#include <string>

#include "engine/geometry/reference.hpp"
#include "engine/geometry/samples.hpp"
#include "geometry/convex_ray.hpp"

namespace isostep {
namespace {

using reference::Model;
using reference::model_of;
using reference::Vec3d;
using samples::Random;
using samples::Shape;

constexpr std::array all_kinds{ShapeKind::sphere, ShapeKind::capsule, ShapeKind::box,
                               ShapeKind::hull};

template <class Check>
void for_random_shapes(std::uint32_t count, const Check& check) {
    for (std::uint32_t number = 0; number < count && !::testing::Test::HasFailure(); ++number) {
        SCOPED_TRACE("trial " + std::to_string(number));
        Random random(number);
        check(random.shape(all_kinds[number % all_kinds.size()], 1), random);
    }
}

void expect_same_solid(const Solid& found, const Solid& expected, double share) {
    EXPECT_NEAR(found.volume, expected.volume, share * expected.volume);
    EXPECT_LT(length(found.centroid - expected.centroid), share);
    const Symmetric3<double>& inertia = expected.inertia;
    const Symmetric3<double> error = found.inertia + inertia * -1;
    for (const double entry : {error.xx, error.yy, error.zz, error.xy, error.xz, error.yz}) {
        EXPECT_LT(abs(entry), share * (inertia.xx + inertia.yy + inertia.zz));
    }
}

bool contains(const Convex& shape, const Vec3& point) {
    if (shape.kind == ShapeKind::hull) {
        return shape.polytope->view().highest_face(point).value <= 0;
    }
    return length(max(abs(point) - shape.half_extents, Vec3{})) <= shape.radius;
}

/// Over an even spread of points in the shape's bounds (Roberts' additive sequence).
Solid integrate_numerically(const Convex& shape) {
    constexpr int count = 200'000;
    const Aabb bounds = bounds_of(shape, {});
    const Vec3d size = widened(bounds.upper - bounds.lower);
    const double cell = size.x * size.y * size.z / count;
    std::vector<Vec3d> inside;
    Solid solid;
    for (int index = 0; index < count; ++index) {
        const auto part = [&](double step) {
            return index * step - static_cast<int>(index * step);
        };
        const Vec3d point = widened(bounds.lower) + Vec3d{size.x * part(0.8191725133961645),
                                                          size.y * part(0.6710436067037893),
                                                          size.z * part(0.5497004779019703)};
        if (contains(shape, narrowed(point))) {
            inside.push_back(point);
            solid.centroid += point;
            solid.volume += cell;
        }
    }
    solid.centroid = solid.centroid * (cell / solid.volume);
    for (const Vec3d& point : inside) {
        const auto [x, y, z] = point - solid.centroid;
        solid.inertia =
            solid.inertia + Symmetric3<double>{y * y + z * z, x * x + z * z, x * x + y * y,
                                               -x * y,        -x * z,        -y * z} *
                                cell;
    }
    return solid;
}

TEST(Solid, OfASphereAndABoxIsTheClosedForm) {
    const double ball = 4.0 / 3 * pi * 8;
    expect_same_solid(solid_of(samples::sphere(2)),
                      {ball, {}, {1.6 * ball, 1.6 * ball, 1.6 * ball}}, 1e-7);
    expect_same_solid(solid_of(samples::box({1, 2, 3})), {48, {}, {208, 160, 80}}, 1e-12);
}

TEST(Solid, OfAHullOfABoxsCornersIsThatOfTheMovedBox) {
    const Transform pose{{3, -2, 1}, samples::turn({1, 2, 3}, 1)};
    std::vector<Vec3> corners = samples::box_corners({1, 2, 3});
    for (Vec3& corner : corners) {
        corner = to_parent(pose, corner);
    }
    const Quat& q = pose.rotation;
    const Symmetric3<double> inertia = rotated(Symmetric3<double>{208, 160, 80},
                                               to_matrix(Quaternion<double>{q.x, q.y, q.z, q.w}));
    expect_same_solid(solid_of(samples::hull(corners)), {48, {3, -2, 1}, inertia}, 2e-6);
}

TEST(Solid, OfAnyShapeAgreesWithNumericIntegration) {
    for_random_shapes(16, [](const Shape& shape, Random&) {
        expect_same_solid(solid_of(shape), integrate_numerically(shape), 0.02);
    });
}

TEST(Bounds, TouchTheTurnedShapeOnEverySide) {
    for_random_shapes(200, [](const Shape& shape, Random& random) {
        const Quat rotation = random.rotation();
        const Aabb bounds = bounds_of(shape, rotation);
        const Model model = model_of(shape, {{}, rotation});
        for (const Vec3d& axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
            EXPECT_NEAR(gap_along(model, {{widened(bounds.upper)}}, axis), 0, 2e-6);
            EXPECT_NEAR(gap_along(model, {{widened(bounds.lower)}}, -axis), 0, 2e-6);
        }
    });
}

TEST(Reach, IsTheDistanceToTheFarthestPoint) {
    for_random_shapes(200, [](const Shape& shape, Random& random) {
        const Vec3 point = random.within(2);
        double farthest = 0;
        for (const Vec3d& vertex : model_of(shape).vertices) {
            farthest = max(farthest, length(vertex - widened(point)) + shape.radius);
        }
        EXPECT_NEAR(reach_from(shape, point), farthest, 2e-6);
    });
}

void expect_ray_agrees_with_sampling(const Shape& shape, const Vec3& origin,
                                     const Vec3& translation) {
    constexpr double error_m = 1e-5;
    const Model model = model_of(shape);
    const std::optional<SurfaceHit> hit = cast_ray(shape, widened(origin), widened(translation));
    if (signed_distance(model, origin) < 0) {
        EXPECT_FALSE(hit);
        return;
    }
    const Vec3 clear = translation * (hit ? static_cast<float>(hit->fraction) : 1);
    for (int step = 0; step <= 32; ++step) {
        EXPECT_GT(signed_distance(model, origin + clear * (static_cast<float>(step) / 32)),
                  -error_m);
    }
    if (hit) {
        EXPECT_GE(hit->fraction, 0);
        EXPECT_LE(hit->fraction, 1);
        EXPECT_NEAR(signed_distance(model, origin + clear), 0, error_m);
        EXPECT_NEAR(signed_distance(model, origin + clear + hit->normal), 1, error_m);
    }
}

TEST(Ray, StopsWhereSamplingFirstFindsTheShape) {
    for_random_shapes(800, [](const Shape& shape, Random& random) {
        const Vec3 target = random.within(0.6F);
        Vec3 direction = random.direction();
        if (random.below(3) == 0) {
            direction = random.below(2) == 0 ? Vec3{0, -1, 0} : Vec3{1, 0, 0};
        }
        const Vec3 origin = target - direction * random.between(0, 3);
        expect_ray_agrees_with_sampling(shape, origin, direction * random.between(0, 5));
    });
}

TEST(Ray, FromFarAwayFindsASmallShape) {
    const Vec3 half{1e-3F, 1e-3F, 1e-3F};
    for (const Shape& shape : {samples::sphere(1e-3F), samples::capsule(1e-3F, 1e-3F),
                               samples::box(half), samples::hull(samples::box_corners(half))}) {
        const std::optional<SurfaceHit> hit = cast_ray(shape, {-1e4F, 0, 9e-4F}, {2e4F, 0, 0});
        ASSERT_TRUE(hit);
        EXPECT_NEAR(hit->fraction, 0.5, 1e-6);
        EXPECT_LT(hit->normal.x, -0.4);
        EXPECT_FALSE(cast_ray(shape, {-1e4F, 0, 11e-4F}, {2e4F, 0, 0}));
    }
}

TEST(Ray, FromTheSurfaceHitsOnlyGoingIn) {
    for (const Shape& shape : {samples::sphere(1), samples::capsule(1, 1), samples::box({1, 1, 1}),
                               samples::hull(samples::box_corners({1, 1, 1}))}) {
        const std::optional<SurfaceHit> hit = cast_ray(shape, {1, 0, 0}, {-1, 0, 0});
        ASSERT_TRUE(hit);
        EXPECT_EQ(hit->fraction, 0);
        EXPECT_FALSE(cast_ray(shape, {1, 0, 0}, {1, 0, 0}));
        EXPECT_FALSE(cast_ray(shape, {2, 0, 0}, {}));
    }
}

}  // namespace
}  // namespace isostep
