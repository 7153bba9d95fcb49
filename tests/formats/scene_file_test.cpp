// Files that must be read, and what they must mean.
#include "isostep/scene_file.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <string>

#include "isostep/printable.hpp"
#include "support/scratch_folder.hpp"
#include "targets/example_scene.hpp"

namespace isostep {
namespace {

using namespace std::string_literals;

Scene parse(const std::string& json) {
    const Result<SceneFile> file = SceneFile::parse("scene.json", json);
    EXPECT_TRUE(file.ok()) << file.status().to_string();
    return file.ok() ? file->scene() : Scene{};
}

std::string bytes_of(const std::string& json) { return encode_scene(parse(json)); }

BodyDef parse_body(const std::string& members) {
    return parse(R"({"bodies": [{)" + members + "}]}").bodies.at(0);
}

template <class Unit>
std::string wide(std::basic_string_view<Unit> text, bool big_endian) {
    std::string bytes;
    for (const Unit unit : text) {
        for (std::size_t i = 0; i < sizeof(Unit); ++i) {
            bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof(Unit) - 1 - i : i)));
        }
    }
    return bytes;
}

TEST(SceneFile, TheExampleIsTheSceneWrittenInCode) {
    const Scene expected = test::example_scene();
    const Result<SceneFile> file = SceneFile::read(ISOSTEP_SCENES "/ball.json");
    ASSERT_TRUE(file.ok()) << file.status().to_string();
    EXPECT_EQ(encode_scene(file->scene()), encode_scene(expected));
}

TEST(SceneFile, AbsentFieldsTakeTheirDefaults) {
    const Scene scene = parse(R"({"bodies": [{"shapes": [{"sphere": {"radius": 1}}]}]})");
    EXPECT_EQ(scene.settings.gravity.y, -9.81F);
    EXPECT_EQ(scene.settings.tick_rate, 60U);
    EXPECT_EQ(scene.settings.substeps, 4U);
    const BodyDef& body = scene.bodies.at(0);
    EXPECT_EQ(body.type, BodyType::dynamic);
    EXPECT_EQ(body.rotation.w, 1);
    EXPECT_TRUE(body.enabled);
    EXPECT_EQ(body.shapes.at(0).density, std::nullopt);
    EXPECT_EQ(body.shapes.at(0).scale.x, 1);
    EXPECT_EQ(body.shapes.at(0).material.friction, 0.6F);
}

TEST(SceneFile, AZeroThatIsWrittenIsNotTheDefault) {
    const Scene scene = parse(R"({"settings": {"gravity": {}}, "bodies": [{"gravity_scale": 0,
        "can_sleep": false, "shapes": [{"material": {"friction": 0}, "filter": {"mask": 0}}]}]})");
    EXPECT_EQ(scene.settings.gravity.y, 0);
    const BodyDef& body = scene.bodies.at(0);
    EXPECT_EQ(body.gravity_scale, 0);
    EXPECT_FALSE(body.can_sleep);
    EXPECT_EQ(body.shapes.at(0).material.friction, 0);
    EXPECT_EQ(body.shapes.at(0).filter.mask, 0U);
}

TEST(SceneFile, KeysMayBeCamelCase) {
    EXPECT_EQ(parse_body(R"("linearVelocity": {"x": 2})").linear_velocity.x, 2);
    EXPECT_EQ(parse_body(R"("centerOfMass": {"z": 3})").center_of_mass.value().z, 3);
}

TEST(SceneFile, AnEnumIsItsShortOrFullNameInAnyCaseOrItsNumber) {
    for (const char* type : {R"("kinematic")", R"("Kinematic")", R"("KINEMATIC")",
                             R"("BODY_TYPE_KINEMATIC")", R"("body_type_kinematic")", "2"}) {
        EXPECT_EQ(parse_body(R"("type": )"s + type).type, BodyType::kinematic) << type;
    }
}

TEST(SceneFile, AChangeHoldsOnlyWhatItNames) {
    const Scene scene = parse(R"({"script": [{"tick": 1, "commands": [
        {"change_body": {"id": 1, "type": "static", "enabled": false}},
        {"change_shape": {"body_id": 1, "material": {"frictionCombine": "Geometric_Mean"}}},
        {"change_joint": {"id": 1, "break_force": 0}}]}]})");
    const std::vector<Command> expected{
        ChangeBody{.id = 1, .type = BodyType::static_body, .enabled = false},
        ChangeShape{.body_id = 1,
                    .material = Material{.friction_combine = Combine::geometric_mean}},
        ChangeJoint{.id = 1, .break_force = 0.0F}};
    EXPECT_EQ(encode_scene(scene), encode_scene({.script = {{1, expected}}}));
}

TEST(SceneFile, APositionKeepsDoublePrecision) {
    EXPECT_EQ(parse_body(R"("position": {"x": 100000000.1})").position.x, 100000000.1);
}

TEST(SceneFile, MinusZeroKeepsItsSign) {
    for (const std::string zero : {"-0", "-0.0", "-0e5", R"("-0")", "-1e-999"}) {
        const double x = parse_body(R"("position": {"x": )" + zero + "}").position.x;
        const float damping = parse_body(R"("linear_damping": )" + zero).linear_damping;
        EXPECT_EQ(std::bit_cast<std::uint64_t>(x), std::uint64_t{1} << 63U) << zero;
        EXPECT_EQ(std::bit_cast<std::uint32_t>(damping), 1U << 31U) << zero;
    }
}

TEST(SceneFile, WholeNumbersAreExactTo64Bits) {
    const auto mask = [](const std::string& text) {
        return parse_body(R"("shapes": [{"filter": {"mask": )" + text + "}}]")
            .shapes.at(0)
            .filter.mask;
    };
    EXPECT_EQ(mask("18446744073709551614"), 18446744073709551614U);
    EXPECT_EQ(mask(R"("18446744073709551613")"), 18446744073709551613U);
    EXPECT_EQ(mask("9007199254740993.0"), 9007199254740993U);
    EXPECT_EQ(mask("1.2e3"), 1200U);
    EXPECT_EQ(mask("100"), 100U);
}

TEST(SceneFile, AnOrdinaryFileReadsLikeACleanOneHoweverItWasSaved) {
    const std::string clean = R"({"bodies": [{"id": 7, "position": {"x": 1, "y": 2.5, "z": -3}}]})";
    for (const std::string& saved : {
             "\uFEFF" + clean,
             "```json\n" + clean + "\n```\n",
             "// caf\xE9, in Latin-1\r" + clean + "\r\n\r\n",
             "\u00A0\t" + clean + "/* \"the end\", */",
             R"({"bodies": [{"id": 7, "position": {"x": 1, "y": 2.5, "z": -3,}, /**/ },],})"s,
             R"({"bodies": [{"id": "7", "position": {"x": "+1", "y": " 2.5 ", "z": "-3"}}]})"s,
             R"({"bodies": [{"id": 7.0, "position": {"x": 1.0, "y": 25E-1, "z": -3e+0}}]})"s,
             R"({"bodies": [{"position": [1, 2.5, -3], "id": 7}]})"s,
             R"({"bodies": [{"id": 7, "name": null, "position": [1, 2.5, -3,]}], "script": null})"s,
         }) {
        EXPECT_EQ(bytes_of(saved), bytes_of(clean)) << printable(saved);
    }
}

TEST(SceneFile, Utf16AndUtf32ReadLikeUtf8WithOrWithoutAMark) {
    constexpr std::u16string_view utf16 = u"\uFEFF{\"bodies\": [{\"name\": \"Кубик 箱 🎲\"}]}\r\n";
    constexpr std::u32string_view utf32 = U"\uFEFF{\"bodies\": [{\"name\": \"Кубик 箱 🎲\"}]}\r\n";
    for (const bool big_endian : {false, true}) {
        for (const std::size_t skipped : {0, 1}) {
            for (const std::string& bytes : {wide(utf16.substr(skipped), big_endian),
                                             wide(utf32.substr(skipped), big_endian)}) {
                EXPECT_EQ(parse(bytes).bodies.at(0).name, "Кубик 箱 🎲");
            }
        }
    }
}

TEST(SceneFile, WhatLooksLikeACommentInANameStays) {
    EXPECT_EQ(parse_body(R"("name": "a // b /* c */ \" ,] ``` \\")").name,
              R"(a // b /* c */ " ,] ``` \)");
}

TEST(SceneFile, APathMayHaveSpacesAndAnyScript) {
    const ScratchFolder folder;
    const Result<SceneFile> file =
        SceneFile::read(folder.write("scène (2) 箱.JSON", R"({"settings": {"substeps": 8}})"));
    ASSERT_TRUE(file.ok()) << file.status().to_string();
    EXPECT_EQ(file->scene().settings.substeps, 8U);
}

TEST(SceneFile, BoundsOnOneAxisLeaveTheOthersOpen) {
    const auto file = SceneFile::parse(
        "s.json", R"({"settings": {"bounds": {"lower": {"y": 0}, "upper": [1, 2, 3]}}})");
    ASSERT_TRUE(file.ok()) << file.status().to_string();
    const Bounds& bounds = file->scene().settings.bounds;
    EXPECT_FALSE(bounds.lower.x || bounds.lower.z);
    EXPECT_EQ(bounds.lower.y, 0);
    EXPECT_EQ(bounds.upper.z, 3);
}

TEST(Printable, SpellsOutWhatCouldCommandATerminal) {
    EXPECT_EQ(printable("a\n\x1b[2J\xC2\x9B\xFF é箱"), R"(a\x0a\x1b[2J\xc2\x9b\xff é箱)");
}

TEST(Printable, AnExcerptEndsBetweenLetters) {
    const std::string start(47, 'a');
    EXPECT_EQ(excerpt(start + "箱"), '"' + start + "...\"");
}

}  // namespace
}  // namespace isostep
