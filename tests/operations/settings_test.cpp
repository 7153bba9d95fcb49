// Flags, variables and the config file.
#include <nlohmann/json.hpp>
#include <regex>

#include "operations/deployed.hpp"

namespace isostep {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;

Outcome print_config(const Words& flags, Words variables = {}) {
    variables.insert(variables.begin(), find_on_path("env").value());
    variables.insert(variables.end(), {ISOSTEP_PROGRAM, "serve", "--print-config"});
    variables.insert(variables.end(), flags.begin(), flags.end());
    return Process(std::move(variables)).finish();
}

TEST(Settings, AFlagOverridesAVariableWhichOverridesTheFile) {
    const ScratchFolder folder;
    const std::string file =
        folder.write("config.json",
                     "\xEF\xBB\xBF{\"workers\": 1, \"max_worlds\": 1,\r\n\"drainMs\": 1, \"data\": "
                     "\"worlds\", \"udp\": true}");
    const Outcome outcome =
        print_config({"--config", file, "--workers", "3", "--no-udp"},
                     {"ISOSTEP_WORKERS=2", "ISOSTEP_MAX_WORLDS=2", "ISOSTEP_TOKEN_KEYS=/a:/b"});
    ASSERT_EQ(outcome.err, "");
    const json config = json::parse(outcome.out);
    EXPECT_EQ(config.at("workers"), 3);
    EXPECT_EQ(config.at("max_worlds"), 2);
    EXPECT_EQ(config.at("drain_ms"), 1);
    EXPECT_EQ(config.at("udp"), false);
    EXPECT_EQ(config.at("token_keys"), json({"/a", "/b"}));
    EXPECT_EQ(config.at("data"), (folder.path() / "worlds").string());
    EXPECT_EQ(print_config({"--config", folder.write("printed.json", outcome.out)}).out,
              outcome.out);
}

TEST(Settings, WhatIsUnknownOrOutOfRangeIsNamedAsItWasGiven) {
    const ScratchFolder folder;
    const Outcome unknown =
        print_config({"--config", folder.write("config.json", "{\n\"max_wolds\": 1}")});
    EXPECT_EQ(unknown.status, 2);
    EXPECT_THAT(unknown.err, AllOf(HasSubstr("config.json:2"), HasSubstr("max_worlds")));
    EXPECT_THAT(print_config({}, {"ISOSTEP_WOKRERS=1"}).err,
                HasSubstr("ISOSTEP_WOKRERS: is no setting"));
    EXPECT_THAT(print_config({}, {"ISOSTEP_MAX_WORLDS=0"}).err,
                HasSubstr("ISOSTEP_MAX_WORLDS: must be a whole number from 1"));
    EXPECT_THAT(print_config({"--log-format", "xml"}).err,
                HasSubstr("--log-format: must be one of text, json"));
}

TEST(Settings, EveryLimitIsOneAndEachIsDocumented) {
    const json config = json::parse(print_config({}).out);
    const std::string header =
        contents_of(ISOSTEP_ROOT "/service/room/include/isostep/service_limits.hpp");
    const std::regex member(R"((\w+) = )");
    for (std::sregex_iterator each(header.begin(), header.end(), member), end; each != end;
         ++each) {
        EXPECT_TRUE(config.contains(each->str(1))) << each->str(1);
    }
    const std::string page = contents_of(ISOSTEP_ROOT "/docs/configuration.md");
    for (const auto& each : config.items()) {
        EXPECT_NE(page.find("`" + each.key() + "`"), std::string::npos) << each.key();
    }
}

}  // namespace
}  // namespace isostep
