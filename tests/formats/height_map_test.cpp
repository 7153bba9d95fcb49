#include <gmock/gmock.h>

#include "formats/level_files.hpp"

namespace isostep::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsNan;

/// Three columns and two rows, as fifths of white.
constexpr std::array<std::uint16_t, 6> fifths{0, 1, 2, 3, 4, 5};

void expect_slope(const Result<SceneFile>& file) {
    const World world = world_of(file);
    EXPECT_NEAR(height_at(world, 3, 0.5), 2 * (1.5 + 3 * 0.25), 1e-3);
    EXPECT_NEAR(height_at(world, 1, 1.5), 2 * (0.5 + 3 * 0.75), 1e-3);
    EXPECT_THAT(height_at(world, 1, 2.5), IsNan());
}

TEST(HeightMap, EveryKindOfPngGivesItsStoredNumbersWithoutGamma) {
    for (const int depth : {8, 16}) {
        for (const std::uint32_t channels : {1U, 2U, 3U, 4U}) {
            Png png{
                .columns = 3, .channels = channels, .depth = depth, .is_interlaced = channels == 3};
            const int fifth = depth == 8 ? 51 : 13'107;
            for (const std::uint16_t each : fifths) {
                png.numbers.insert(png.numbers.end(), channels,
                                   static_cast<std::uint16_t>(each * fifth));
                png.numbers.back() =
                    channels % 2 == 0 ? static_cast<std::uint16_t>(5 * fifth) : png.numbers.back();
            }
            expect_slope(
                import("a.png", png.bytes(), {.height_map = {.spacing = 2, .height = 10}}));
        }
    }
}

TEST(HeightMap, ARawFileHasEitherByteOrderAndMustHaveWholeRows) {
    for (const bool big_endian : {false, true}) {
        std::string bytes;
        for (const std::uint16_t each : fifths) {
            bytes += big_endian ? std::string{static_cast<char>(each), 0}
                                : std::string{0, static_cast<char>(each)};
        }
        expect_slope(import("a.r16", bytes,
                            {.units = LengthUnit::cm,
                             .height_map = {.spacing = 200,
                                            .height = 200 * 65'535.0 / 256,
                                            .columns = 3,
                                            .big_endian = big_endian}}));
        EXPECT_THAT(import("a.raw", bytes).status().message, HasSubstr("give its columns"));
        EXPECT_THAT(import("a.raw", bytes, {.height_map = {.columns = 4}}).status().message,
                    HasSubstr("no whole rows of 4"));
    }
}

TEST(HeightMap, TheCellsAroundATransparentOrAChosenSampleAreHoles) {
    const Png png{4, {7, 0, 7, 255, 7, 255, 7, 255, 7, 255, 7, 255, 7, 255, 9, 255}, 2};
    const World world =
        world_of(import("a.png", png.bytes(), {.height_map = {.height = 255, .hole_value = 9}}));
    EXPECT_THAT(height_at(world, 0.5, 0.4), IsNan());
    EXPECT_NEAR(height_at(world, 1.5, 0.4), 7, 1e-3);
    EXPECT_THAT(height_at(world, 2.5, 0.4), IsNan());
}

TEST(HeightMap, OneThatIsWiderThanAHeightFieldGoesOnWithoutAGap) {
    Png png{.columns = 5000, .depth = 16};
    for (int sample = 0; sample < 10'000; ++sample) {
        png.numbers.push_back(static_cast<std::uint16_t>(sample % 5000));
    }
    const World world = world_of(import("a.png", png.bytes(), {.height_map = {.height = 655.35}}));
    for (const double x : {4095.5, 4096.5, 4998.5}) {
        EXPECT_NEAR(height_at(world, x, 0.25), x / 100, 1e-3);
    }
}

TEST(HeightMap, EveryTruncationOfAPngIsRefusedAndSoIsOneThatIsTooLarge) {
    const std::string bytes = Png{3, {fifths.begin(), fifths.end()}}.bytes();
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_THAT(import("a.png", bytes.substr(0, size)).status().field,
                    HasSubstr("a.png: byte "))
            << size;
    }
    EXPECT_THAT(import("a.png", bytes, {}, {.max_height_map_side = 2}).status().message,
                HasSubstr("max_height_map_side"));
    const std::string start =
        Png{1000, std::vector<std::uint16_t>(1'000'000)}.bytes().substr(0, 100);
    EXPECT_THAT(import("a.png", start).status().message,
                HasSubstr("too short for its 1000 by 1000"));
}

}  // namespace
}  // namespace isostep::test
