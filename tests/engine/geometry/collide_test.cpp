#include "collision/collide.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <string>
#include <tuple>

#include "engine/geometry/reference.hpp"
#include "engine/geometry/samples.hpp"

namespace isostep {
namespace {

using reference::Model;
using reference::model_of;
using samples::Random;
using samples::Shape;
using samples::turn;

constexpr float margin_m = 0.02F;

Manifold collide_afresh(const Convex& a, const Convex& b, const Transform& b_in_a,
                        float margin = margin_m) {
    std::uint32_t cache = 0;
    return collide(a, b, b_in_a, margin, cache);
}

std::span<const ManifoldPoint> points_of(const Manifold& manifold) {
    return {manifold.points.data(), manifold.count};
}

float deepest(const Manifold& manifold) {
    float least = INFINITY;
    for (const ManifoldPoint& point : points_of(manifold)) {
        least = min(least, point.separation);
    }
    return least;
}

std::set<std::uint32_t> features_of(const Manifold& manifold) {
    std::set<std::uint32_t> features;
    for (const ManifoldPoint& point : points_of(manifold)) {
        features.insert(point.feature);
    }
    return features;
}

/// Two shapes in some pose, and how wrong an answer about them may be.
struct Trial {
    Shape a;
    Shape b;
    Transform pose{};
    float size = 1;
    float margin = 0;
    /// For a length that is only rounded.
    double rounding = 0;
    /// For one that the routines may also trade for steadiness.
    double slack = 0;
};

/// Often flush or nearly so, as resting shapes are: that is where the ties lie.
Quat trial_rotation(Random& random, const Model& a, const Model& b) {
    const std::uint32_t style = random.below(5);
    Quat rotation = style == 0 ? random.square_rotation() : random.rotation();
    if (style == 1 && !a.face_normals.empty() && !b.face_normals.empty()) {
        const Vec3 to = -narrowed(a.face_normals[random.below(a.face_normals.size())]);
        const Vec3 from = narrowed(b.face_normals[random.below(b.face_normals.size())]);
        const Vec3 axis = cross(from, to);
        rotation = turn(to, random.between(0, 2 * pi)) *
                   normalized(Quat{axis.x, axis.y, axis.z, max(1 + dot(from, to), 1e-6F)});
    }
    const float tilt_rad = random.below(3) == 0 ? 0 : std::pow(10.0F, random.between(-7, -1));
    return normalized(turn(random.direction(), tilt_rad) * rotation);
}

/// Mostly just touching or just apart, and at times deep inside or on the same centre.
void place(Trial& trial, Random& random, float size_a) {
    const Model a = model_of(trial.a);
    trial.pose.rotation = trial_rotation(random, a, model_of(trial.b));
    const std::uint32_t style = random.below(16);
    trial.pose.position = style == 0 ? Vec3{} : random.within(size_a * random.between(0, 1.5F));
    if (style > 3) {
        const reference::Gap gap = reference::widest_gap(a, model_of(trial.b, trial.pose));
        const float wanted =
            style == 4 ? 0 : random.between(-0.03F * trial.size, 1.3F * trial.margin);
        trial.pose.position += narrowed(gap.direction * (wanted - gap.size));
    }
}

Trial make_trial(Random& random, ShapeKind kind_a, ShapeKind kind_b) {
    constexpr std::array<float, 5> sizes{0.005F, 0.2F, 1, 1, 30};
    const float size = sizes[random.below(sizes.size())];
    const float size_a = size * (random.below(5) == 0 ? 100.0F : 1.0F);
    Trial trial{random.shape(kind_a, size_a), random.shape(kind_b, size)};
    trial.size = size;
    trial.margin = random.below(2) == 0 ? margin_m : 0.05F * size;
    trial.rounding = 5e-6 * size_a;
    trial.slack = 2 * (min(0.01 * size, 0.001) + trial.rounding);
    place(trial, random, size_a);
    return trial;
}

void expect_points_on_both_surfaces(const Trial& trial, const Model& a, const Model& b,
                                    const Manifold& manifold, double gap) {
    // In a deep overlap the two ends of a point may lie inside the shapes.
    const double depth = max(-gap, 0.0);
    for (const ManifoldPoint& point : points_of(manifold)) {
        EXPECT_LE(point.separation, trial.margin);
        // The higher end of a sloping capsule has the point of its ball, which the shaft covers.
        const double covered = point.separation > deepest(manifold) ? a.radius + b.radius : 0;
        // Points along a capsule share a normal that is up to 0.2 rad from their own.
        const bool shared =
            trial.a.kind == ShapeKind::capsule || trial.b.kind == ShapeKind::capsule;
        const double skew = shared ? 0.2 * abs(point.separation) : 0;
        const Vec3 on_a = point.position - manifold.normal * point.separation;
        for (const double distance :
             {signed_distance(a, on_a), signed_distance(b, point.position)}) {
            EXPECT_LE(distance, trial.slack + skew);
            EXPECT_GE(distance, -trial.slack - skew - depth - covered);
        }
    }
}

void expect_true_to_brute_force(const Trial& trial, const Manifold& manifold) {
    const Model a = model_of(trial.a);
    const Model b = model_of(trial.b, trial.pose);
    const double gap = reference::widest_gap(a, b).size;
    if (manifold.count == 0) {
        EXPECT_GT(gap, trial.margin - trial.rounding);
        EXPECT_LE(manifold.clearance, gap);
        EXPECT_GE(manifold.clearance, trial.margin / 2 - trial.slack);
        return;
    }
    EXPECT_NEAR(length(manifold.normal), 1, 1e-5);
    EXPECT_NEAR(deepest(manifold), gap, trial.slack);
    EXPECT_NEAR(gap_along(a, b, widened(manifold.normal)), gap, trial.slack);
    EXPECT_EQ(features_of(manifold).size(), manifold.count);
    expect_points_on_both_surfaces(trial, a, b, manifold, gap);
}

class AnyPair : public ::testing::TestWithParam<std::tuple<ShapeKind, ShapeKind>> {
protected:
    template <class Check>
    void for_trials(std::uint32_t count, const Check& check) {
        for (std::uint32_t number = 0; number < count && !HasFailure(); ++number) {
            SCOPED_TRACE("trial " + std::to_string(number));
            Random random(number);
            Trial trial = make_trial(random, std::get<0>(GetParam()), std::get<1>(GetParam()));
            check(trial, random);
        }
    }
};

TEST_P(AnyPair, AgreesWithBruteForce) {
    for_trials(300, [](const Trial& trial, Random&) {
        expect_true_to_brute_force(trial,
                                   collide_afresh(trial.a, trial.b, trial.pose, trial.margin));
    });
}

TEST_P(AnyPair, AgreesWithBruteForceAsItMovesWithItsCache) {
    for_trials(40, [](Trial& trial, Random& random) {
        std::uint32_t cache = 0;
        for (int tick = 0; tick < 6; ++tick) {
            expect_true_to_brute_force(trial,
                                       collide(trial.a, trial.b, trial.pose, trial.margin, cache));
            const float step = std::pow(10.0F, random.between(-4, -1));
            trial.pose.position += random.within(step * trial.size);
            trial.pose.rotation = normalized(turn(random.direction(), step) * trial.pose.rotation);
        }
    });
}

TEST_P(AnyPair, GivesTheSameDepthWhateverTheCacheOrTheOrder) {
    for_trials(60, [](const Trial& trial, Random& random) {
        const auto depth = [&](const Manifold& m) { return min(deepest(m), trial.margin); };
        const float expected = depth(collide_afresh(trial.a, trial.b, trial.pose, trial.margin));
        EXPECT_NEAR(depth(collide_afresh(trial.b, trial.a, inverse(trial.pose), trial.margin)),
                    expected, trial.slack);
        for (int attempt = 0; attempt < 64; ++attempt) {
            // Mostly small fields, which name real features, and some of any bits.
            std::uint32_t cache = random.below(4) << 24U;
            cache |= random.below(attempt % 2 == 0 ? 3 : 40) << 12U;
            cache |= random.below(attempt % 8 == 0 ? 0xffffffffU : 40);
            EXPECT_NEAR(depth(collide(trial.a, trial.b, trial.pose, trial.margin, cache)), expected,
                        trial.slack);
        }
    });
}

TEST_P(AnyPair, StaysFiniteAtTheLimitsOfSize) {
    constexpr std::array<float, 3> sizes{2e-3F, 1, 1e5F};
    for (std::uint32_t number = 0; number < 90; ++number) {
        Random random(number);
        const float size_a = sizes[number % 3];
        const Shape a = random.shape(std::get<0>(GetParam()), size_a);
        const Shape b = random.shape(std::get<1>(GetParam()), sizes[number / 3 % 3]);
        for (const float distance : {0.0F, 1e-30F, 0.1F * size_a, size_a, 4e9F}) {
            const Quat rotation = number % 2 == 0 ? Quat{} : random.rotation();
            const Manifold manifold = collide_afresh(a, b, {random.within(distance), rotation});
            float sum = manifold.clearance;
            for (const ManifoldPoint& point : points_of(manifold)) {
                EXPECT_NEAR(length(manifold.normal), 1, 1e-5);
                sum += length(point.position) + point.separation;
            }
            EXPECT_TRUE(std::isfinite(sum));
        }
    }
}

std::string pair_name(const ::testing::TestParamInfo<AnyPair::ParamType>& info) {
    const auto name = [](ShapeKind kind) {
        constexpr std::array names{"Sphere", "Capsule", "Box", "Hull"};
        return std::string(names[static_cast<std::size_t>(kind) - 1]);
    };
    return name(std::get<0>(info.param)) + name(std::get<1>(info.param));
}

const auto all_kinds =
    ::testing::Values(ShapeKind::sphere, ShapeKind::capsule, ShapeKind::box, ShapeKind::hull);
INSTANTIATE_TEST_SUITE_P(Collide, AnyPair, ::testing::Combine(all_kinds, all_kinds), pair_name);

/// As a box and as a hull, which take different routines.
std::array<Shape, 2> blocks(const Vec3& half_extents) {
    return {samples::box(half_extents), samples::hull(samples::box_corners(half_extents))};
}

void expect_contact(const Manifold& manifold, std::uint32_t count, const Vec3& normal,
                    float separation, float error = 1e-5F) {
    EXPECT_EQ(manifold.count, count);
    EXPECT_LT(length(manifold.normal - normal), 1e-3);
    for (const ManifoldPoint& point : points_of(manifold)) {
        EXPECT_NEAR(point.separation, separation, error);
    }
}

TEST(Collide, FlushCubesKeepTheirFourFeaturesAsTheyJitter) {
    for (const Shape& cube : blocks({0.5F, 0.5F, 0.5F})) {
        for (const Vec3& offset : {Vec3{0, 1, 0}, {0.5F, 0.995F, 0}, {-0.5F, 1, 0.5F}, {1, 0, 0}}) {
            std::uint32_t cache = 0;
            const Manifold first = collide(cube, cube, {offset}, margin_m, cache);
            EXPECT_EQ(first.count, 4U);
            Random random(1);
            for (int tick = 0; tick < 100; ++tick) {
                const Transform pose{offset + random.within(2e-4F),
                                     turn(random.direction(), 3e-4F)};
                EXPECT_EQ(features_of(collide(cube, cube, pose, margin_m, cache)),
                          features_of(first));
            }
        }
    }
}

TEST(Collide, ASmallCubeFarOutOnTheGroundStandsOnItsCorners) {
    const Transform pose{{390, 1.099F, -385}, turn({0, 1, 0}, 0.7F)};
    for (const Shape& ground : blocks({400, 1, 400})) {
        for (const Shape& cube : blocks({0.1F, 0.1F, 0.1F})) {
            expect_contact(collide_afresh(ground, cube, pose), 4, {0, 1, 0}, -0.001F);
            expect_contact(collide_afresh(cube, ground, inverse(pose)), 4, {0, -1, 0}, -0.001F);
        }
    }
}

TEST(Collide, TheLargestFloorIsAsExactNearItsMiddleAsASmallOne) {
    const Transform pose{{0.3F, 1.009F, 0.2F}};
    const Transform lying{pose.position, turn({0, 0, 1}, pi / 2)};
    for (const Shape& floor : blocks({1e5F, 1, 1e5F})) {
        expect_contact(collide_afresh(floor, samples::capsule(0.01F, 0.02F), lying), 2, {0, 1, 0},
                       -0.001F);
        for (const Shape& cube : blocks({0.01F, 0.01F, 0.01F})) {
            const Manifold manifold = collide_afresh(cube, floor, inverse(pose));
            expect_contact(manifold, 4, {0, -1, 0}, -0.001F);
            EXPECT_NEAR(abs(manifold.points[0].position.x), 0.01, 1e-6);
        }
    }
}

TEST(Collide, NeedlesPlatesAndFineHullsAgreeWithBruteForce) {
    Random random(1);
    std::vector<Vec3> ball(40);
    for (Vec3& point : ball) {
        point = random.direction();
    }
    const std::array shapes{samples::hull(ball),
                            samples::hull(samples::frustum(3, 0.002F, 0, 1)),
                            samples::hull(samples::frustum(12, 1, 0, 0.002F)),
                            samples::hull(samples::frustum(16, 0.5F, 0.5F, 0.5F)),
                            samples::box({1, 0.001F, 0.001F}),
                            samples::box({1, 0.001F, 1}),
                            samples::capsule(0.001F, 1)};
    for (std::size_t number = 0; number < 3 * shapes.size() * shapes.size() && !HasFailure();
         ++number) {
        SCOPED_TRACE("trial " + std::to_string(number));
        Trial trial{.a = shapes[number % shapes.size()],
                    .b = shapes[number / shapes.size() % shapes.size()],
                    .margin = margin_m,
                    .rounding = 5e-6,
                    .slack = 0.002};
        place(trial, random, 1);
        expect_true_to_brute_force(trial, collide_afresh(trial.a, trial.b, trial.pose));
    }
}

TEST(Collide, ACylinderStandsOnASquareThatHasItsLowestPoint) {
    const Shape cylinder = samples::hull(samples::frustum(32, 1, 1, 1));
    const Manifold manifold =
        collide_afresh(samples::box({5, 1, 5}), cylinder, {{0, 2, 0}, turn({0, 0, 1}, 0.01F)});
    ASSERT_EQ(manifold.count, 4U);
    EXPECT_NEAR(deepest(manifold), -0.01, 3e-4);
    const auto at = [&](std::size_t index) { return manifold.points[index].position; };
    // Half the cross product of the diagonals. The square in a unit circle has an area of 2.
    EXPECT_GT(length(cross(at(1) - at(0), at(3) - at(2))) / 2, 1.9);
}

TEST(Collide, APrismWithABluntTipLiesOnBothEndsOfItsEdge) {
    // At each end of the bottom edge is a face that is flatter than the two along it.
    const Shape keel =
        samples::hull({{-1, 0, 0}, {1, 0, 0}, {-4, 1, -1}, {-4, 1, 1}, {4, 1, -1}, {4, 1, 1}});
    expect_contact(collide_afresh(samples::box({9, 1, 9}), keel, {{0, 1, 0}}), 2, {0, 1, 0}, 0);
}

TEST(Collide, ACubeTiltedOverALedgeHasMoreThanThePointWhereEdgesCross) {
    const Transform pose{{0.6F, 0.99F, 0.6F}, turn({1, 0, -1}, 0.03F) * turn({0, 1, 0}, 0.3F)};
    for (const Shape& cube : blocks({0.5F, 0.5F, 0.5F})) {
        EXPECT_GE(collide_afresh(cube, cube, pose).count, 3U);
    }
}

TEST(Collide, ALyingCapsuleHasAPointAtEachEndOfItsSupport) {
    const Shape capsule = samples::capsule(0.25F, 1);
    const Quat lying = turn({0, 0, 1}, pi / 2);
    for (const Shape& table : blocks({0.5F, 0.5F, 0.5F})) {
        for (const float separation : {0.01F, -0.005F, -0.3F}) {
            const Manifold on_face =
                collide_afresh(table, capsule, {{0, 0.75F + separation, 0}, lying});
            expect_contact(on_face, 2, {0, 1, 0}, separation);
            EXPECT_NEAR(length(on_face.points[0].position - on_face.points[1].position), 1, 2e-3);
        }
        const Vec3 diagonal = normalized(Vec3{0, 1, 1});
        const Transform along_edge{Vec3{0, 0.5F, 0.5F} + diagonal * 0.24F, lying};
        expect_contact(collide_afresh(table, capsule, along_edge), 2, diagonal, -0.01F);
    }
    const Manifold parallel = collide_afresh(capsule, capsule, {{0.49F, 0.5F, 0}});
    expect_contact(parallel, 2, {1, 0, 0}, -0.01F);
    EXPECT_NEAR(parallel.points[0].position.y, -0.5, 1e-5);
    EXPECT_NEAR(parallel.points[1].position.y, 1, 1e-5);
}

TEST(Collide, TheClearanceOfShapesFaceToFaceIsTheirDistance) {
    for (const Shape& cube : blocks({0.5F, 0.5F, 0.5F})) {
        for (const Shape& other : {cube, samples::sphere(0.5F), samples::capsule(0.5F, 1)}) {
            EXPECT_NEAR(collide_afresh(cube, other, {{4, 0.1F, 0}}).clearance, 3, 1e-4);
        }
    }
}

}  // namespace
}  // namespace isostep
