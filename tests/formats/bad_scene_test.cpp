// Files that must be refused, and what the error must say.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "isostep/scene_file.hpp"
#include "isostep/world.hpp"
#include "support/scratch_folder.hpp"

namespace isostep {
namespace {

using namespace std::string_literals;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

/// The error of reading the file or, if there is none, of making a world of it.
std::string error_of(const std::string& json, const FileLimits& limits = {}) {
    const Result<SceneFile> file = SceneFile::parse("s.json", json, limits);
    return (file.ok() ? file->locate(World::create(file->scene()).status()) : file.status())
        .to_string();
}

/// `members` stand on line 3, in the second body.
std::string error_in_body(const std::string& members) {
    return error_of("{\"bodies\": [\n{\"id\": 1},\n{" + members + "\n}]}");
}

TEST(BadScene, AnUnknownKeyGetsTheNearestRightOne) {
    EXPECT_EQ(error_in_body(R"("shapes": [{"sphere": {"raduis": 1}}])"),
              "s.json:3: bodies[1].shapes[0].sphere.raduis: is an unknown key; "
              "did you mean \"radius\"?");
    EXPECT_THAT(error_in_body(R"("LinearVelocity": {})"), HasSubstr("mean \"linear_velocity\"?"));
}

TEST(BadScene, AKeyThatBelongsOneLevelDownIsPointedThere) {
    EXPECT_THAT(error_in_body(R"("shapes": [{"friction": 1}])"),
                HasSubstr("mean \"material.friction\"?"));
}

TEST(BadScene, AnUnknownKeyThatIsNearNoneGetsTheList) {
    EXPECT_THAT(error_in_body(R"("shapes": [{"xylophone": {}}])"),
                AllOf(StartsWith("s.json:3: bodies[1].shapes[0].xylophone: is an unknown key"),
                      HasSubstr("the keys here are sphere, capsule, box, hull")));
}

TEST(BadScene, ARepeatedKeyIsRefusedInEitherSpelling) {
    EXPECT_EQ(error_in_body(R"("id": 2, "id": 2)"), "s.json:3: bodies[1].id: is given twice");
    EXPECT_EQ(error_in_body(R"("gravity_scale": 1, "gravityScale": 2)"),
              "s.json:3: bodies[1].gravity_scale: is given twice");
}

TEST(BadScene, TwoMembersOfAOneofAreBothNamed) {
    EXPECT_EQ(error_in_body(R"("shapes": [{"sphere": {"radius": 1}, "box": {}}])"),
              "s.json:3: bodies[1].shapes[0].box: cannot stand beside \"sphere\": "
              "give one geometry only");
}

TEST(BadScene, AWrongTypeNamesWhatWasWantedAndWhatWasFound) {
    for (const auto& [members, error] : std::vector<std::pair<std::string, std::string>>{
             {R"("mass": "heavy")", R"(mass: must be a number, not "heavy")"},
             {R"("mass": "1,5")", R"(mass: must be a number, not "1,5")"},
             {R"("mass": "")", R"(mass: must be a number, not "")"},
             {R"("mass": true)", "mass: must be a number, not true"},
             {R"("mass": {})", "mass: must be a number, not an object"},
             {R"("mass": [1])", "mass: must be a number, not a list"},
             {R"("mass": null)", "mass: must be a number, not null"},
             {R"("name": 5)", "name: must be text in quotes, not 5"},
             {R"("bullet": 1)", "bullet: must be true or false, not 1"},
             {R"("id": -1)", "id: must be a whole number from 0 to 4294967295, not -1"},
             {R"("id": 1.5)", "id: must be a whole number from 0 to 4294967295, not 1.5"},
             {R"("id": 4294967296)", "id: must be a whole number from 0 to 4294967295"},
             {R"("type": "fixed")", "type: must be one of static, kinematic, dynamic, not"},
             {R"("type": 9)", "type: must be one of static, kinematic, dynamic, not 9"},
             {R"("shapes": {})", "shapes: must be a list, not an object"},
             {R"("shapes": [null])", "shapes[0]: must be an object, not null"},
             {R"("shapes": [[]])", "shapes[0]: must be an object, not a list"},
             {R"("position": 3)", "position: must be an object or [x, y, z], not 3"},
             {R"("position": [1, 2])", "position: must have exactly three numbers"},
             {R"("position": [1, 2, 3, 4])", "position: must have exactly three numbers"},
             {R"("position": [1, null, 3])", "position.y: must be a number, not null"},
             {R"("rotation": [1, 0, 0, 0])", "rotation: must be an object such as"}}) {
        EXPECT_THAT(error_in_body(members), StartsWith("s.json:3: bodies[1]." + error));
    }
}

TEST(BadScene, NanAndInfinityAreRefusedHoweverTheyAreWritten) {
    for (const std::string value : {"NaN", "nan", "-nan", "Infinity", "-Infinity", "inf", "1e999",
                                    "-1e999", R"("NaN")", R"("-Infinity")"}) {
        EXPECT_EQ(error_in_body(R"("position": {"y": )" + value + "}"),
                  "s.json:3: bodies[1].position.y: must be a finite number, not " + value);
    }
    EXPECT_EQ(error_in_body(R"("mass": 1e39)"),
              "s.json:3: bodies[1].mass: must be a number that fits 32 bits, not 1e39");
}

TEST(BadScene, BadSyntaxNamesItsLineAndPath) {
    EXPECT_THAT(error_in_body(R"("id": 2 "name": "a")"),
                StartsWith("s.json:3: bodies[1]: is not valid JSON at column 15"));
    EXPECT_THAT(error_in_body(R"("type": static)"),
                AllOf(StartsWith("s.json:3: bodies[1].type: is not valid JSON"),
                      HasSubstr("near \"static\"")));
    EXPECT_THAT(error_in_body(R"("shapes": [,])"), StartsWith("s.json:3: bodies[1].shapes[0]: is"));
    EXPECT_THAT(error_of("{\"bodies\": [\n{"),
                AllOf(StartsWith("s.json:2: bodies[0]: is not valid"),
                      HasSubstr("unexpected end of input")));
    EXPECT_THAT(error_of("{}\n{}"), StartsWith("s.json:2: is not valid JSON"));
    EXPECT_EQ(error_of("{}\n/* open"), "s.json:2: has a /* with no */ after it");
}

TEST(BadScene, AFileThatIsNoJsonObjectSaysWhatItIs) {
    EXPECT_EQ(error_of(""), "s.json:1: is empty, where a JSON object should be");
    EXPECT_EQ(error_of("[]"), "s.json:1: must be a JSON object, not a list");
    EXPECT_EQ(error_of("null"), "s.json:1: must be a JSON object, not null");
    EXPECT_EQ(error_of("{ }\n\0 more"s), "s.json:2: holds a NUL byte, so it is not JSON text");
    EXPECT_EQ(error_of("\xFF\xFE{\0\x00\xD8}\0"s), "s.json:1: is not valid UTF-16 text");
    EXPECT_EQ(error_in_body("\"name\": \"caf\xE9\""),
              "s.json:3: holds a byte that is not UTF-8; save the file as UTF-8");
}

TEST(BadScene, CommentsAndEveryKindOfLineEndCountAsLines) {
    EXPECT_THAT(error_of("// one\r\n/* two\nthree */ {\r\"mass\": 1}"),
                StartsWith("s.json:4: mass"));
}

TEST(BadScene, TheFilesTextCannotCommandATerminalOrFillIt) {
    const std::string error = error_in_body(R"("\u001b[2J\n)" + std::string(9000, 'k') + "\": 1");
    EXPECT_THAT(error, AllOf(Not(HasSubstr("\x1b")), Not(HasSubstr("\n"))));
    EXPECT_LT(error.size(), 400U);
    EXPECT_LT(error_in_body("\"name\": \"" + std::string(9000, 'k')).size(), 400U);
}

TEST(BadScene, EachLimitIsNamed) {
    const std::string json = R"({"bodies": [{"position": {}}, {}]})";
    EXPECT_EQ(error_of(json, {.max_bytes = 10}), "s.json: is larger than max_bytes, 10");
    EXPECT_EQ(error_of(json, {.max_depth = 3}),
              "s.json:1: bodies[0].position: is nested deeper than max_depth, 3");
    EXPECT_EQ(error_of(json, {.max_containers = 4}),
              "s.json:1: bodies[1]: makes more objects and lists than max_containers, 4");
    EXPECT_EQ(error_of(json, {.max_bytes = json.size(), .max_containers = 5, .max_depth = 4}),
              "ok");
}

TEST(BadScene, AMillionOpenBracketsAreRefusedAtTheSecond) {
    EXPECT_EQ(error_of("{\"bodies\": " + std::string(1'000'000, '[')),
              "s.json:1: bodies[0]: must be an object, not a list");
}

TEST(BadScene, AMissingFileAFolderAndAHugeFileSaySo) {
    const ScratchFolder folder;
    const std::string name = folder.path().string();
    EXPECT_EQ(SceneFile::read(folder.path() / "none.json").status().to_string(),
              name + "/none.json: cannot be read: No such file or directory");
    EXPECT_EQ(SceneFile::read(name).status().to_string(), name + ": is a folder, not a scene file");
    const std::string huge = folder.write("huge.json", "{}" + std::string(200'000, ' '));
    EXPECT_EQ(SceneFile::read(huge, {.max_bytes = 100'000}).status().to_string(),
              huge + ": is larger than max_bytes, 100000");
}

TEST(BadScene, AnErrorOfTheEngineGetsItsLine) {
    EXPECT_THAT(error_in_body("\"shapes\": [{\"sphere\":\n{\"radius\":\n-1}}]"),
                StartsWith("s.json:5: bodies[1].shapes[0].sphere.radius: "));
    EXPECT_THAT(error_in_body("\n\"rotation\": {}"), StartsWith("s.json:4: bodies[1].rotation: "));
    EXPECT_THAT(error_in_body("\n\n\"id\": 1"), StartsWith("s.json:5: bodies[1].id: "));
    EXPECT_THAT(error_in_body("\"shapes\": [{\"box\": {\"halfExtents\": [1,\n0,\n1]}}]"),
                StartsWith("s.json:4: bodies[1].shapes[0].box.half_extents.y: "));
}

TEST(BadScene, ABadJointOrAssetGetsItsLine) {
    const auto in_joint = [](const std::string& members) {
        return error_of("{\"bodies\": [{\"id\": 1}, {\"id\": 2}], \"joints\": [{\"body_a\": 1,\n" +
                        members + "}]}");
    };
    EXPECT_THAT(in_joint(R"("body_b": 3, "weld": {})"), StartsWith("s.json:2: joints[0].body_b: "));
    EXPECT_THAT(in_joint(R"("body_b": 1, "weld": {})"), StartsWith("s.json:2: joints[0].body_b: "));
    EXPECT_THAT(in_joint(R"("body_b": 2, "hinge": {"limit": {"lower": 1}})"),
                StartsWith("s.json:2: joints[0].hinge.limit"));
    EXPECT_EQ(in_joint(R"("filter": {"mask": 1})"),
              "s.json:2: joints[0].filter.mask: is an unknown key; this object takes none");
    EXPECT_THAT(error_in_body(R"("shapes": [{"asset": "rock"}])"),
                StartsWith("s.json:3: bodies[1].shapes[0].asset: "));
}

TEST(BadScene, AnAbsentFieldGetsTheLineOfTheObjectThatLacksIt) {
    EXPECT_THAT(error_in_body("\"shapes\": [\n{\"sphere\": {},\n\"density\": 1}]"),
                StartsWith("s.json:4: bodies[1].shapes[0].sphere.radius: "));
}

}  // namespace
}  // namespace isostep
