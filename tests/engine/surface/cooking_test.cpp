#include <gtest/gtest.h>

#include <cmath>

#include "engine/geometry/samples.hpp"
#include "engine/surface/terrains.hpp"
#include "geometry/surface/welding.hpp"
#include "geometry/surface_cooking.hpp"

namespace isostep {
namespace {

template <class Source, class Change>
void expect_refused(Source source, const Change& change, const std::string& field,
                    const std::string& words) {
    change(source);
    const Status status = cook_surface(source).status();
    EXPECT_EQ(status.code, Code::invalid_argument) << field;
    EXPECT_EQ(status.field, field);
    EXPECT_NE(status.message.find(words), std::string::npos) << status.message;
}

std::size_t count_all(const CookedSurface& cooked) {
    std::size_t count = 0;
    for_each_triangle({cooked.surface.get()}, widened(cooked.bounds),
                      [&](const Triangle&) { ++count; });
    return count;
}

TEST(Cooking, ABadMeshIsRefusedByTheElementAtFault) {
    const Mesh good = terrains::mesh(1, 1);
    expect_refused(good, [](Mesh& m) { m.vertices.pop_back(); }, "vertices", "multiple of 3");
    expect_refused(good, [](Mesh& m) { m.indices.pop_back(); }, "indices", "multiple of 3");
    expect_refused(good, [](Mesh& m) { m.indices[4] = 6; }, "indices[4]", "less than 6");
    expect_refused(good, [](Mesh& m) { m = {}; }, "indices", "empty");
    expect_refused(good, [](Mesh& m) { m.weld_distance = 2; }, "indices", "degenerate");
    expect_refused(good, [](Mesh& m) { m.file = "a.obj"; }, "file", "only a scene file");
    expect_refused(good, [](Mesh& m) { m.triangle_materials = {0}; }, "triangle_materials", "2");
    expect_refused(
        good, [](Mesh& m) { m.triangle_materials = {0, 1}; }, "triangle_materials[1]", "is 1");
}

TEST(Cooking, ABadHeightFieldIsRefusedByTheElementAtFault) {
    using F = HeightField;
    const F good = terrains::field(2, 1);
    expect_refused(good, [](F& f) { f.heights.pop_back(); }, "heights", "9 elements");
    expect_refused(good, [](F& f) { f.holes = {3, 4}; }, "holes[1]", "less than 4");
    expect_refused(good, [](F& f) { f.holes = {3, 0, 1, 2, 2}; }, "holes", "one cell");
    expect_refused(good, [](F& f) { f.cell_materials = {0}; }, "cell_materials", "4");
    expect_refused(good, [](F& f) { f.cell_materials = {0, 0, 7, 0}; }, "cell_materials[2]", "7");
}

TEST(Cooking, CountsWhatItWeldsAndDrops) {
    Mesh mesh = terrains::mesh(4, 1);
    terrains::add_triangle(mesh, {{{0, 0, 0}, {1, 1, 1}, {3, 3, 3}}});
    terrains::add_triangle(mesh, {{{0, 0, 0}, {0, 5e-5F, 0}, {1, 0, 0}}});
    mesh.indices.insert(mesh.indices.end(), {2, 1, 0});
    const CookedSurface cooked = *cook_surface(mesh);
    EXPECT_EQ(cooked.triangle_count, 32);
    EXPECT_EQ(cooked.dropped_triangles, 3);
    EXPECT_EQ(cooked.vertex_count, 25);
    EXPECT_EQ(cooked.welded_vertices, 34 * 3 - 27);
    EXPECT_EQ(cooked.bounds.lower.x, -2);
    EXPECT_EQ(cooked.bounds.upper.y, 0);
}

TEST(Cooking, WeldsEachVertexToTheFirstThatIsNearAndStays) {
    for (const double distance : {0.0, 1e-30, 0.05, 0.3}) {
        samples::Random random(1);
        std::vector<Vec3> vertices{{0, 0, 0}, {-0.0F, 0, 0}};
        std::vector<std::uint32_t> expected;
        while (vertices.size() < 600) {
            vertices.push_back(random.below(4) == 0 ? vertices[random.below(vertices.size())]
                                                    : random.within(1));
        }
        for (const Vec3& vertex : vertices) {
            std::uint32_t first = 0;
            while (first < expected.size() &&
                   (expected[first] != first ||
                    length(widened(vertices[first]) - widened(vertex)) > distance)) {
                ++first;
            }
            expected.push_back(first);
        }
        EXPECT_EQ(geometry::weld(vertices, distance), expected) << distance;
    }
}

TEST(Cooking, KeepsEveryTriangleOfMeshesThatDefeatSorting) {
    Mesh on_one_edge;
    Mesh ever_larger{.weld_distance = 0};
    Mesh concentric;
    for (int i = 1; i <= 5000; ++i) {
        const auto step = static_cast<float>(i);
        const float size = std::pow(1.02F, step / 2 - 1800);
        terrains::add_triangle(on_one_edge, {{{0, 0, 0}, {1, 0, 0}, {0, 1, step}}});
        terrains::add_triangle(ever_larger, {{{size, 0, 0}, {size, size, 0}, {size, 0, size}}});
        terrains::add_triangle(concentric,
                               {{{-step, 0, -step}, {step, 0, step}, {step, 0, -step}}});
    }
    for (const Mesh& mesh : {on_one_edge, ever_larger, concentric}) {
        EXPECT_EQ(count_all(*cook_surface(mesh)), 5000);
    }
}

TEST(Cooking, AHeightFieldLeavesItsHolesOutOfItsCountAndItsBounds) {
    const CookedSurface cooked = *cook_surface(HeightField{.columns = 4,
                                                           .rows = 2,
                                                           .heights = {1, 2, 3, 9, 1, 2, 3, 9},
                                                           .spacing = 2,
                                                           .holes = {2, 2}});
    EXPECT_EQ(cooked.triangle_count, 4);
    EXPECT_EQ(count_all(cooked), 4);
    EXPECT_EQ(cooked.bounds.lower.y, 1);
    EXPECT_EQ(cooked.bounds.upper.y, 3);
    EXPECT_EQ(cooked.bounds.upper.z, 2);
}

}  // namespace
}  // namespace isostep
