#include "geometry/hull_cooking.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "engine/geometry/samples.hpp"
#include "isostep/limits.hpp"

namespace isostep {
namespace {

using geometry::PolytopeView;
using samples::box_corners;
using samples::frustum;
using samples::Random;
using samples::Shape;
using Cloud = std::vector<Vec3>;

Cloud moved(Cloud points, const Transform& pose) {
    for (Vec3& point : points) {
        point = to_parent(pose, point);
    }
    return points;
}

void expect_closed_convex_face(const PolytopeView& hull, std::size_t face, double error_m) {
    const std::span<const geometry::Corner> corners = hull.corners_of(face);
    ASSERT_GE(corners.size(), 3U);
    const geometry::Plane plane = hull.plane(face);
    EXPECT_NEAR(length(plane.normal), 1, 1e-6);
    for (std::size_t at = 0; at < corners.size(); ++at) {
        const auto vertex = [&](std::size_t step) {
            return corners[(at + step) % corners.size()].vertex;
        };
        const auto point = [&](std::size_t step) { return widened(hull.vertex(vertex(step))); };
        const geometry::Edge& edge = hull.edges[corners[at].edge];
        EXPECT_TRUE((edge.tail == vertex(0) && edge.head == vertex(1) && edge.left == face) ||
                    (edge.head == vertex(0) && edge.tail == vertex(1) && edge.right == face));
        EXPECT_NEAR(plane.height_of(hull.vertex(vertex(0))), 0, error_m);
        EXPECT_GT(dot(cross(point(1) - point(0), point(2) - point(1)), widened(plane.normal)), 0);
    }
}

/// `loss_m` is how far a point may be left outside, beyond the cooking's own tolerance.
void expect_valid_hull(const Polytope& polytope, const Cloud& points, double loss_m = 0) {
    const PolytopeView& hull = polytope.view();
    const Vec3 reach = max(-polytope.bounds().lower, polytope.bounds().upper);
    const double error_m = 3e-5 * max(max(reach.x, reach.y), reach.z);
    EXPECT_LE(hull.vertex_count(), geometry::max_polytope_vertices);
    EXPECT_EQ(hull.vertex_count() + hull.face_count(), hull.edges.size() + 2);
    EXPECT_EQ(hull.corners.size(), 2 * hull.edges.size());
    EXPECT_GT(polytope.solid().volume, 0);
    EXPECT_GT(determinant(polytope.solid().inertia), 0);
    for (std::size_t face = 0; face < hull.face_count(); ++face) {
        expect_closed_convex_face(hull, face, error_m);
    }
    for (std::size_t vertex = 0; vertex < hull.vertex_count(); ++vertex) {
        EXPECT_GE(hull.spokes_of(vertex).size(), 2U);
        EXPECT_LE(hull.highest_face(hull.vertex(vertex)).value, error_m / 30);
    }
    float farthest_outside = 0;
    for (const Vec3& point : points) {
        farthest_outside = max(farthest_outside, hull.highest_face(point).value);
    }
    EXPECT_LE(farthest_outside, loss_m + 2 * error_m);
}

void expect_hull_with(const Cloud& points, std::size_t vertices, std::size_t faces) {
    const Shape shape = samples::hull(points);
    EXPECT_EQ(shape.polytope->view().vertex_count(), vertices);
    EXPECT_EQ(shape.polytope->view().face_count(), faces);
    expect_valid_hull(*shape.polytope, points);
}

void expect_refused(const Cloud& points, const std::string& reason) {
    const auto result = cook_hull(points);
    EXPECT_EQ(result.status().code, Code::invalid_argument);
    EXPECT_EQ(result.status().message, "must span a volume, but " + reason);
}

TEST(HullCooking, SaysHowPointsFailToSpanAVolume) {
    expect_refused({}, "that takes at least 4 points, not 0");
    expect_refused({{0, 0, 0}, {1, 0, 0}}, "that takes at least 4 points, not 2");
    expect_refused(box_corners({1e-23F, 1e-23F, 1e-23F}), "all lie within 0.000100 m of one point");
    const Transform askew{{5, 6, 7}, samples::turn({1, 2, 3}, 1)};
    for (const Transform& pose : {Transform{}, askew}) {
        expect_refused(moved({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, pose),
                       "all lie within 0.000100 m of one line");
        expect_refused(moved(frustum(9, 1, 2, 0), pose), "all lie within 0.000100 m of one plane");
    }
}

TEST(HullCooking, RepeatedCubeCornersGiveEightVertices) {
    Cloud points;
    for (const Vec3& corner : box_corners({0.5F, 0.5F, 0.5F})) {
        points.insert(points.end(), 5, corner);
    }
    expect_hull_with(points, 8, 6);
    EXPECT_DOUBLE_EQ(solid_of(samples::hull(points)).volume, 1);
}

TEST(HullCooking, DropsPointsInsideAndOnFacesAndEdgesInAnyPose) {
    Cloud lattice;
    for (int index = 0; index < 7 * 7 * 7; ++index) {
        const auto digit = [&](int unit) { return static_cast<float>(index / unit % 7); };
        lattice.push_back({0.1F * digit(1), 0.2F * digit(7), 0.3F * digit(49)});
    }
    expect_hull_with(lattice, 8, 6);
    for (std::uint32_t number = 0; number < 20; ++number) {
        Random random(number);
        const Transform pose{random.within(number % 2 == 0 ? 1.0F : 1000.0F), random.rotation()};
        expect_hull_with(moved(lattice, pose), 8, 6);
    }
}

TEST(HullCooking, CylindersAndConesHaveWholeCaps) {
    Random random(1);
    for (const Transform& pose : {Transform{}, Transform{random.within(2), random.rotation()}}) {
        expect_hull_with(moved(frustum(6, 0.75F, 0.75F, 1.5F), pose), 12, 8);
        expect_hull_with(moved(frustum(64, 4, 4, 12), pose), 128, 66);
        expect_hull_with(moved(frustum(127, 1, 0, 1), pose), 128, 128);
    }
}

TEST(HullCooking, KeepsTheSmallestAndTheLargestBoxAndANeedle) {
    constexpr auto least = static_cast<float>(limits::min_size_m);
    constexpr auto most = static_cast<float>(limits::max_size_m);
    expect_hull_with(box_corners({least, least, least}), 8, 6);
    expect_hull_with(box_corners({most, most, most}), 8, 6);
    expect_hull_with(box_corners({most, 1, most}), 8, 6);
    expect_hull_with(frustum(5, 1e-3F, 0, 10), 6, 6);
}

TEST(HullCooking, ATorusGivesAValidHullWithinTheLimit) {
    Cloud points;
    for (const Vec3& around : frustum(50, 1, 0, 0)) {
        for (const Vec3& tube : frustum(40, 0.5F, 0, 0)) {
            if (length(around) > 0 && length(tube) > 0) {
                points.push_back(around * (2 + tube.x) + Vec3{0, tube.z, 0});
            }
        }
    }
    ASSERT_EQ(points.size(), 2000U);
    const Shape shape = samples::hull(points);
    expect_valid_hull(*shape.polytope, points, 0.08);
    // By Pappus: a disc, and a half circle swept round it.
    const double volume = pi * 4 + (pi * 0.125) * 2 * pi * (2 + 2 / (3 * pi));
    EXPECT_NEAR(shape.polytope->solid().volume, volume, 0.06 * volume);
}

TEST(HullCooking, TheMostPointsAllowedGiveASimplifiedHull) {
    Random random(1);
    Cloud points(limits::max_hull_points);
    for (Vec3& point : points) {
        point = random.direction();
    }
    const Shape shape = samples::hull(points);
    EXPECT_EQ(shape.polytope->view().vertex_count(), geometry::max_polytope_vertices);
    expect_valid_hull(*shape.polytope, points, 0.06);
}

/// Squashed, noisy and far from the origin, each by a random power of ten.
Cloud awkward_cloud(Random& random) {
    const auto power = [&](float low, float high) {
        return std::pow(10.0F, random.between(low, high));
    };
    const float size = power(-3, 4);
    const Vec3 scale = Vec3{1, power(-4, 0), power(-4, 0)} * size;
    const float noise = size * power(-8, -3);
    const std::uint32_t style = random.below(3);
    Cloud points =
        frustum(2 + static_cast<int>(random.below(60)), 1, random.below(2) == 0 ? 1 : 0, 1);
    for (Vec3& point : points) {
        if (style > 0) {
            const Vec3 corner{1, 1, 1};
            point = style == 1 ? random.direction() : min(max(random.within(3), -corner), corner);
        }
        point =
            Vec3{point.x * scale.x, point.y * scale.y, point.z * scale.z} + random.within(noise);
    }
    return moved(points, {random.within(min(size * power(-2, 3), 5e4F)),
                          random.below(2) == 0 ? Quat{} : random.rotation()});
}

TEST(HullCooking, NeedlesSliversAndNoiseGiveAValidHullOrAnError) {
    constexpr std::uint32_t trials = 200;
    std::uint32_t cooked = 0;
    for (std::uint32_t number = 0; number < trials && !HasFailure(); ++number) {
        SCOPED_TRACE("trial " + std::to_string(number));
        Random random(number);
        const Cloud points = awkward_cloud(random);
        const auto result = cook_hull(points);
        if (result.ok()) {
            expect_valid_hull(**result, points);
            ++cooked;
        } else {
            EXPECT_EQ(result.status().code, Code::invalid_argument);
        }
    }
    EXPECT_GT(cooked, trials / 2);
}

}  // namespace
}  // namespace isostep
