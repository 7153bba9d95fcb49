// Boxes and rays against random surfaces, held against a plain list of their triangles.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "engine/geometry/samples.hpp"
#include "engine/surface/terrains.hpp"
#include "geometry/surface_cooking.hpp"

namespace isostep {
namespace {

using geometry::Vec3d;

struct Sample {
    CookedSurface cooked{};
    ScaledSurface scaled{};
    std::vector<Triangle> triangles{};
};

Sample random_sample(samples::Random& random, bool as_mesh, bool with_holes) {
    HeightField field{
        .columns = 2 + random.below(20), .rows = 2 + random.below(20), .spacing = 0.25F};
    field.materials.resize(3);
    for (std::uint32_t i = 0; i < field.columns * field.rows; ++i) {
        field.heights.push_back(random.between(-0.3F, 0.3F));
    }
    for (std::uint32_t cell = 0; cell < (field.columns - 1) * (field.rows - 1); ++cell) {
        field.cell_materials.push_back(random.below(4));
        if (with_holes && cell > 0 && random.below(4) == 0) {
            field.holes.push_back(cell);
        }
    }
    Sample sample;
    const auto factor = [&] {
        return random.between(0.5F, 2) * (random.below(2) == 0 ? 1.0F : -1.0F);
    };
    const Vec3 scale{factor(), factor(), factor()};
    Mesh mesh = terrains::mesh_of(field);
    mesh.materials = field.materials;
    for (std::uint32_t index = 0; index < mesh.indices.size() / 3; ++index) {
        mesh.triangle_materials.push_back(field.cell_materials[index / 2]);
        if (std::count(field.holes.begin(), field.holes.end(), index / 2) > 0) {
            mesh.indices[3 * std::size_t{index}] = 3 * index + 1;
            continue;
        }
        Triangle triangle{{}, index, static_cast<std::uint8_t>(mesh.triangle_materials.back())};
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const Vec3d point = widened(terrains::corner_of(mesh, index, corner));
            triangle.corners[corner] = {point.x * scale.x, point.y * scale.y, point.z * scale.z};
        }
        sample.triangles.push_back(triangle);
    }
    sample.cooked = *(as_mesh ? cook_surface(mesh) : cook_surface(field));
    sample.scaled = {sample.cooked.surface.get(), scale};
    return sample;
}

Vec3d point_near(samples::Random& random, const Sample& sample) {
    return sample.triangles[random.below(sample.triangles.size())].corners[0] +
           widened(random.within(1));
}

/// By Cramer's rule.
std::optional<double> fraction_at(const Triangle& triangle, const Vec3d& origin, const Vec3d& way) {
    const auto& [a, b, c] = triangle.corners;
    const double whole = dot(way, cross(b - a, c - a));
    const double u = dot(way, cross(origin - a, c - a)) / whole;
    const double v = dot(way, cross(b - a, origin - a)) / whole;
    const double fraction = dot(a - origin, cross(b - a, c - a)) / whole;
    const bool hit = u >= 0 && v >= 0 && u + v <= 1 && fraction >= 0 && fraction <= 1;
    return hit ? std::optional(fraction) : std::nullopt;
}

TEST(Search, ABoxFindsExactlyTheTrianglesWhoseBoundsItOverlaps) {
    using Found = std::multiset<std::pair<std::uint32_t, int>>;
    for (std::uint32_t trial = 0; trial < 200; ++trial) {
        samples::Random random(trial);
        const Sample sample = random_sample(random, trial % 2 == 0, true);
        const Vec3d middle = point_near(random, sample);
        const Vec3d half = widened(abs(random.within(1.5F)));
        const WorldBox box{middle - half, middle + half};
        const auto keep_in = [&](Found& found, const Triangle& triangle) {
            const auto& [a, b, c] = triangle.corners;
            if (overlaps(box, WorldBox{min(min(a, b), c), max(max(a, b), c)})) {
                found.emplace(triangle.index, triangle.material);
            }
        };
        Found expected;
        Found by_box;
        Found by_traversal;
        for (const Triangle& triangle : sample.triangles) {
            keep_in(expected, triangle);
        }
        for_each_triangle(sample.scaled, box,
                          [&](const Triangle& each) { by_box.emplace(each.index, each.material); });
        traverse(
            sample.scaled, [&](const WorldBox& around) { return overlaps(around, box); },
            [&](const Triangle& each) { keep_in(by_traversal, each); });
        ASSERT_EQ(by_box, expected) << trial;
        ASSERT_EQ(by_traversal, expected) << trial;
    }
}

TEST(Search, ARayHitsTheFirstTriangleInItsWay) {
    for (std::uint32_t trial = 0; trial < 400; ++trial) {
        samples::Random random(trial);
        const Sample sample = random_sample(random, trial % 2 == 0, true);
        const Vec3d origin = point_near(random, sample);
        const Vec3d way = point_near(random, sample) - origin;
        const Triangle* first = nullptr;
        double least = 2;
        for (const Triangle& triangle : sample.triangles) {
            if (const double fraction = fraction_at(triangle, origin, way).value_or(2);
                fraction < least) {
                least = fraction;
                first = &triangle;
            }
        }
        const std::optional<TriangleHit> hit = cast_ray(sample.scaled, origin, way);
        ASSERT_EQ(hit.has_value(), first != nullptr) << trial;
        if (hit) {
            EXPECT_NEAR(hit->fraction, least, 1e-9);
            EXPECT_EQ(hit->index, first->index);
            EXPECT_EQ(hit->material, first->material);
            EXPECT_LT(dot(widened(hit->normal), way), 0);
            EXPECT_NEAR(dot(widened(hit->normal), first->corners[1] - first->corners[0]), 0, 1e-6);
        }
    }
}

TEST(Search, NoRaySlipsThroughAnEdgeOrAVertex) {
    for (std::uint32_t trial = 0; trial < 20; ++trial) {
        samples::Random random(trial);
        const Sample sample = random_sample(random, trial % 2 == 0, false);
        const Vec3d far_corner = sample.triangles.back().corners[1];
        for (const Triangle& triangle : sample.triangles) {
            const auto& [a, b, c] = triangle.corners;
            for (const Vec3d& target : {a, a + (b - a) * 0.3, a + (c - a) * 0.7}) {
                if (target.x == 0 || target.z == 0 || abs(target.x) >= abs(far_corner.x) ||
                    abs(target.z) >= abs(far_corner.z)) {
                    continue;
                }
                const Vec3d way = Vec3d{0, 3, 0} + widened(random.within(trial < 4 ? 0 : 0.02F));
                ASSERT_TRUE(cast_ray(sample.scaled, target - way, way * 2)) << trial;
            }
        }
    }
}

}  // namespace
}  // namespace isostep
