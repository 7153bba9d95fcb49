// Faces cut into triangles. A right cut covers the face once, so its areas add up with one sign.
#include "polygon.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace isostep::formats {
namespace {

using Point = std::array<float, 2>;
using Points = std::vector<Point>;
using ::testing::ElementsAre;

double area(const Points& outline) {
    double sum = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Point& a = outline[i];
        const Point& b = outline[(i + 1) % outline.size()];
        sum += (double{a[0]} * b[1] - double{a[1]} * b[0]) / 2;
    }
    return sum;
}

/// The outline lies in a tilted plane that faces mostly along `axis`.
std::vector<std::uint32_t> cut(const Points& outline, std::size_t axis = 2) {
    std::vector<float> vertices;
    for (const auto& [x, y] : outline) {
        const std::array<float, 3> point{0.25F * x - 0.5F * y, x, y};
        for (std::size_t i = 0; i < 3; ++i) {
            vertices.push_back(point[(i + 3 - axis) % 3]);
        }
    }
    std::vector<std::uint32_t> corners(outline.size());
    std::iota(corners.begin(), corners.end(), 0);
    std::vector<std::uint32_t> indices;
    triangulate(vertices, corners, indices);
    return indices;
}

/// From every first corner, in both windings, and facing each axis in turn.
void expect_covered_once(Points outline, double least_area = 0) {
    for (std::size_t round = 0; round < 2 * outline.size(); ++round) {
        const std::vector<std::uint32_t> indices = cut(outline, round % 3);
        ASSERT_EQ(indices.size(), 3 * (outline.size() - 2));
        const double sign = area(outline) > 0 ? 1 : -1;
        double sum = 0;
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            const double part = sign * area({outline[indices[i]], outline[indices[i + 1]],
                                             outline[indices[i + 2]]});
            ASSERT_GT(part, least_area) << "round " << round << ", triangle " << i / 3;
            sum += part;
        }
        EXPECT_NEAR(sum, sign * area(outline), 1e-6);
        std::rotate(outline.begin(), outline.begin() + 1, outline.end());
        if (round + 1 == outline.size()) {
            std::ranges::reverse(outline);
        }
    }
}

TEST(Polygon, AConvexFaceIsAFanFromItsFirstCorner) {
    EXPECT_THAT(cut({{0, 0}, {2, 0}, {3, 1}, {2, 2}, {0, 2}}),
                ElementsAre(0, 1, 2, 0, 2, 3, 0, 3, 4));
}

TEST(Polygon, ConcaveFacesAreCoveredOnce) {
    expect_covered_once({{0, 0}, {1, 5}, {2, 0}, {1, 6}});
    // The side of a stair, whose inner corners lie on one line.
    expect_covered_once(
        {{0, 0}, {4, 0}, {4, 4}, {3, 4}, {3, 3}, {2, 3}, {2, 2}, {1, 2}, {1, 1}, {0, 1}});
    // A comb.
    expect_covered_once({{0, 0},
                         {5, 0},
                         {5, 9},
                         {4, 9},
                         {4, 1},
                         {3, 1},
                         {3, 9},
                         {2, 9},
                         {2, 1},
                         {1, 1},
                         {1, 9},
                         {0, 9}});
}

TEST(Polygon, AWindowThatASlitJoinsToTheEdgeStaysOpen) {
    expect_covered_once(
        {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}});
}

TEST(Polygon, CornersOnAStraightEdgeMakeNoSliverEvenIfRounded) {
    for (const float off : {0.0F, 1e-6F, -1e-6F}) {
        expect_covered_once({{0, 0}, {1, off}, {2, 0}, {1, 1}}, 0.4);
        expect_covered_once({{0, 0}, {1, off}, {2, -off}, {3, 0}, {3, 1}, {0, 1}}, 0.4);
    }
}

TEST(Polygon, AFaceThatIsItselfASliverIsStillCutRight) {
    expect_covered_once({{0, 0}, {100, 0.005F}, {200, 0}, {100, 0.01F}});
}

TEST(Polygon, RandomStarsAreCoveredOnce) {
    std::mt19937 random(1);
    for (int count = 4; count < 40; ++count) {
        Points star;
        for (int i = 0; i < count; ++i) {
            const double angle = 2 * std::numbers::pi * i / count;
            const double radius = 1 + static_cast<double>(random() % 1000) / 100;
            star.push_back({static_cast<float>(radius * std::cos(angle)),
                            static_cast<float>(radius * std::sin(angle))});
        }
        expect_covered_once(star);
    }
}

TEST(Polygon, AFaceThatCrossesItselfOrHasNoAreaKeepsItsCountOfTriangles) {
    EXPECT_EQ(cut({{0, 0}, {1, 1}, {1, 0}, {0, 1}}).size(), 6U);
    EXPECT_EQ(cut({{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}}).size(), 9U);
    EXPECT_EQ(cut(Points(6, {1, 1})).size(), 12U);
}

}  // namespace
}  // namespace isostep::formats
