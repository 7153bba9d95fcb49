// The football example's scene file.
#include <gtest/gtest.h>

#include "football.hpp"
#include "isostep/scene_file.hpp"

namespace isostep::test {
namespace {

TEST(Football, TheSceneFileHoldsTheDefaultScene) {
    const Result<SceneFile> file = SceneFile::read(ISOSTEP_PITCH);
    ASSERT_TRUE(file.ok()) << file.status().to_string();
    EXPECT_TRUE(encode_scene(file->scene()) == encode_scene(football::scene()));
}

}  // namespace
}  // namespace isostep::test
