// A client that is not ours, and has no .proto file, against `isostep run`.
#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/process.hpp"
#include "support/scratch_folder.hpp"

namespace isostep {
namespace {

using Json = nlohmann::json;

class Grpcurl : public ::testing::Test {
protected:
    void SetUp() override {
        if (!program_) {
            GTEST_SKIP() << "grpcurl is not on PATH";
        }
    }

    [[nodiscard]] Json call(const std::string& method, const std::string& request) const {
        const Outcome outcome = Process({program_.value(), "-plaintext", "-d", request,
                                         server_.address, "isostep.v1." + method})
                                    .finish();
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return Json::parse(outcome.out);
    }

    /// Pastes the file into the request as it is, and returns the hash at tick 0.
    [[nodiscard]] Json create_from(const std::string& file) const {
        std::ostringstream request;
        request << R"({"world_id": "w", "scene": )" << std::ifstream(file).rdbuf() << "}";
        return call("WorldService/CreateWorld", request.str())["world"]["hash"];
    }

    static Json run_hash(const std::string& file, const std::string& ticks) {
        return Json::parse(run_isostep({"run", file, "--ticks", ticks, "--json"}).out).at("hash");
    }

private:
    std::optional<std::string> program_ = find_on_path("grpcurl");
    ServerProcess server_;
};

TEST_F(Grpcurl, CreatesAWorldStepsItAndReadsTheHashThatRunPrints) {
    const std::string ball = ISOSTEP_SCENES "/ball.json";
    EXPECT_EQ(create_from(ball), run_hash(ball, "0"));

    const Json stepped = call("WorldService/StepWorld", R"({"world_id": "w", "ticks": 600})");
    EXPECT_EQ(stepped["tick"], "600");
    EXPECT_EQ(stepped["hash"], run_hash(ball, "600"));

    // Before the script destroys the ball.
    const Json audited = call("AuditService/GetHash", R"({"world_id": "w", "tick": 100})");
    EXPECT_EQ(audited["tick"], "100");
    EXPECT_EQ(audited["hash"], run_hash(ball, "100"));
}

TEST_F(Grpcurl, TakesTheArenaAsItIs) {
    const std::string arena = ISOSTEP_SCENES "/arena.json";
    EXPECT_EQ(create_from(arena), run_hash(arena, "0"));
}

// The first three floats differ in their last bit if they are not rounded by way of a double.
TEST_F(Grpcurl, RoundsEveryDecimalAsASceneFileDoes) {
    const ScratchFolder folder;
    const std::string scene = folder.write("s.json", R"({"bodies": [{"id": 1,
        "linear_velocity": {"x": 1.00000005960464478, "y": 7.038531e-26},
        "mass": 16777217.0000000001, "angular_velocity": {"x": 0.1, "y": 1e-45, "z": "2.7"},
        "position": {"x": 0.30000000000000004, "y": 1e-320}}]})");
    EXPECT_EQ(create_from(scene), run_hash(scene, "0"));
}

}  // namespace
}  // namespace isostep
