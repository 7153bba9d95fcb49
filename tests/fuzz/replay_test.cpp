#include <gtest/gtest.h>

#include <filesystem>

#include "fuzz/targets.hpp"
#include "support/file_contents.hpp"

namespace isostep::fuzz {
namespace {

// Otherwise the fuzzer would start outside the decoder.
TEST(Fuzzing, EachTargetTakesItsSeeds) {
    for (const Target& target : targets()) {
        const std::vector<std::string> seeds = target.seeds();
        EXPECT_FALSE(seeds.empty()) << target.name;
        for (std::size_t i = 0; i < seeds.size(); ++i) {
            EXPECT_TRUE(target.run(seeds[i])) << target.name << " " << i;
        }
    }
}

TEST(Fuzzing, NoFindingBreaksAPromiseAnyMore) {
    std::size_t replayed = 0;
    for (const auto& entry : std::filesystem::directory_iterator(ISOSTEP_FUZZ_FINDINGS)) {
        for (const Target& target : targets()) {
            if (entry.path().extension() == std::string(".") + target.name) {
                EXPECT_NO_THROW(target.run(contents_of(entry.path()))) << entry.path();
                ++replayed;
            }
        }
    }
    EXPECT_GT(replayed, 0U);
}

}  // namespace
}  // namespace isostep::fuzz
