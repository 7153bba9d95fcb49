// OBJ files that must be read alike, and those that must be refused.
#include "isostep/obj_file.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include "isostep/printable.hpp"
#include "support/scratch_folder.hpp"

namespace isostep {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

const std::string square_vertices = "v 0 0 0\nv 1.5 0 0\nv 1.5 0 -2\nv 0 0 -2\n";
const std::string square = square_vertices + "f 1 2 3 4\n";

Mesh parse(const std::string& text, std::vector<SurfaceMaterial> materials = {}) {
    const Result<Mesh> mesh = parse_obj("m.obj", text, std::move(materials));
    EXPECT_TRUE(mesh.ok()) << mesh.status().to_string();
    return mesh.ok() ? *mesh : Mesh{};
}

std::string error_of(const std::string& text, const FileLimits& limits = {}) {
    return parse_obj("m.obj", text, {}, limits).status().to_string();
}

std::string replaced(std::string_view text, char letter, const std::string& by) {
    std::string out;
    for (const char each : text) {
        out += each == letter ? by : std::string(1, each);
    }
    return out;
}

std::string utf16(std::string_view ascii, bool big_endian) {
    std::string out;
    for (const char letter : ascii) {
        out += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
    }
    return out;
}

TEST(ObjFile, AnOrdinaryFileReadsLikeACleanOneHoweverItWasSaved) {
    for (const std::string& saved : {
             square,
             replaced(square, '\n', "\r\n"),
             replaced(square, '\n', "\r"),
             replaced(square, '\n', " \t\n\n  "),
             replaced(square, '\n', " # caf\xE9 C:\\\n"),
             replaced(square, ' ', "\t"),
             replaced(square, ' ', "\u00A0"),
             replaced(square, ' ', " \\ \r\n"),
             replaced(square, ' ', "\\\n"),
             replaced(square, 'v', "V"),
             "\uFEFF" + square,
             "\xFF\xFE" + utf16(square, false),
             "\xFE\xFF" + utf16(square, true),
             utf16(square, false),
             square + "\x1A",
             square_vertices + "f 1 2 3 4",
             square_vertices + "f 1 2 3\nf 1 3 4\n",
             square_vertices + "f -4 -3 -2 -1\n",
             square_vertices + "vt 0 0\nvn 0 1 0\nf 1/1 2//1 3/1/1 -1/-1/-1\n",
             "f 1 2 3 4\n" + square_vertices,
             "v 0 0 0\nv 1.5 0 0\nv 1.5 0 -2\nf -3 -2 -1\nv 0 0 -2\nf -4 -2 -1\n"s,
             "#v 9 9 9\nmtllib no such.mtl\no a\ng b c\ng\ns off\nusemtl d\n" + square + "l 1 2\n",
             "v 0 0 0 1\nv 1.5 0 0 1 0 0\nv 1.5 0 -2 255 0 0 255\nv 0 0 -2 nan 0 0\nf 1 2 3 4"s,
             "v 0. .0 1e-999\nv +1.500000 0 0\nv 15E-1 0 -2e+000\nv 00 0 -2.\nf +1 02 3 4"s,
         }) {
        SCOPED_TRACE(printable(saved));
        const Mesh mesh = parse(saved);
        EXPECT_THAT(mesh.vertices, ElementsAre(0, 0, 0, 1.5, 0, 0, 1.5, 0, -2, 0, 0, -2));
        EXPECT_THAT(mesh.indices, ElementsAre(0, 1, 2, 0, 2, 3));
        EXPECT_THAT(mesh.triangle_materials, IsEmpty());
    }
}

TEST(ObjFile, AFaceTakesTheListedMaterialThatItNamesOrElseTheShapes) {
    const Mesh mesh = parse(square +
                                "usemtl Material #25\r\nf 1 2 3 4\nusemtl wood\nf 1 2 3\n"
                                "usemtl thin ice # melts\nf 1 2 3\nusemtl\nf 1 2 3",
                            {{"thin ice"}, {"Material #25"}});
    EXPECT_THAT(mesh.triangle_materials, ElementsAre(0, 0, 2, 2, 0, 1, 0));
    EXPECT_EQ(mesh.materials.size(), 2U);
}

TEST(ObjFile, ABadStatementGetsItsLineAndCause) {
    const std::string six_lines = square + "# six\r";
    for (const auto& [statement, cause] : std::vector<std::pair<std::string, std::string>>{
             {"v 1 2", "a vertex must have 3 coordinates, not 2"},
             {"v 1 two 3", R"(a coordinate must be a number, not "two")"},
             {"v 1 2 3m", R"(a coordinate must be a number, not "3m")"},
             {"v 1,5 2 3",
              R"(a coordinate must be a number, not "1,5"; OBJ has points, not commas)"},
             {"v 1 2 1.#QNAN", R"(a coordinate must be a number, not "1.#QNAN")"},
             {"v nan 2 3", R"(a coordinate must be a finite number, not "nan")"},
             {"v 1 \\\n-inf 3", R"(a coordinate must be a finite number, not "-inf")"},
             {"v 1e39 2 3", R"(a coordinate must be a number that fits 32 bits, not "1e39")"},
             {"v 2e7 2 3", R"(a coordinate must be within 10000000 of 0, not "2e7")"},
             {"v 1 2 3 v 4 5 6", R"(only numbers may follow a vertex, not "v")"},
             {"v1 2 3", R"("v1" starts no statement of Wavefront OBJ)"},
             {"\x1b[2J", R"("\x1b[2J" starts no statement of Wavefront OBJ)"},
             {"f 1 2", "a face must have at least 3 corners, not 2"},
             {"f 0 1 2", "a face names vertex 0, but OBJ counts them from 1"},
             {"f 1 2 5", "a face names vertex 5, but the file has only 4"},
             {"f 1 2 -5", "a face names vertex -5, but only 4 come before it"},
             {"f 1 2 3.5", R"(a corner must start with a vertex's number, not "3.5")"},
             {"f 1 2 /3", R"(a corner must start with a vertex's number, not "/3")"},
             {"f 1 2 4294967299",
              R"(a corner must start with a vertex's number, not "4294967299")"},
             {"surf 0 1 0 1 1 2 3 4", "has a free-form surface; export it as polygons"},
             {"f 1\0"s, "holds a NUL byte, so it is not OBJ text"}}) {
        EXPECT_EQ(error_of(six_lines + statement + "\nf 1 2 3\n"), "m.obj:7: " + cause);
    }
}

TEST(ObjFile, AFileWithoutFacesIsRefused) {
    for (const std::string& text : {""s, "# nothing\n"s, square_vertices + "l 1 2 3\n"}) {
        EXPECT_EQ(error_of(text), "m.obj:1: has no faces, so nothing would collide with it");
    }
}

TEST(ObjFile, EachLimitIsNamedAtTheLineThatPassesIt) {
    const std::string then_junk = square + "junk";
    EXPECT_EQ(error_of(then_junk, {.max_bytes = 9}), "m.obj: is larger than max_bytes, 9");
    EXPECT_EQ(error_of(then_junk, {.max_mesh_vertices = 3}),
              "m.obj:4: has more vertices than max_mesh_vertices, 3");
    EXPECT_EQ(error_of(then_junk, {.max_mesh_triangles = 1}),
              "m.obj:5: has more triangles than max_mesh_triangles, 1");
    EXPECT_EQ(error_of(then_junk, {.max_face_corners = 3}),
              "m.obj:5: a face has more corners than max_face_corners, 3");
    EXPECT_EQ(
        error_of(square, {.max_mesh_vertices = 4, .max_mesh_triangles = 2, .max_face_corners = 4}),
        "ok");
}

TEST(ObjFile, AMissingFileAFolderAPipeAndAHugeFileSaySo) {
    const ScratchFolder folder;
    const std::string name = folder.path().string();
    EXPECT_EQ(read_obj(name + "/none.obj").status().to_string(),
              name + "/none.obj: cannot be read: No such file or directory");
    EXPECT_EQ(read_obj(name).status().to_string(), name + ": is a folder, not a file");
    ASSERT_EQ(mkfifo((name + "/pipe").c_str(), 0600), 0);
    EXPECT_EQ(read_obj(name + "/pipe").status().message,
              "is a device, a pipe or a socket, not a file");
    const std::string huge = folder.write("huge.obj", square);
    std::filesystem::resize_file(huge, FileLimits{}.max_bytes + 1);
    EXPECT_EQ(read_obj(huge).status().message, "is larger than max_bytes, 268435456");
}

}  // namespace
}  // namespace isostep
