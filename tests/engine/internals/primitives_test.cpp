// The engine's own SHA-256, trigonometry and threads, against published values and the C library.
#include <gtest/gtest.h>

#include <cmath>
#include <future>
#include <stdexcept>

#include "assets/sha256.hpp"
#include "math/trigonometry.hpp"
#include "state/field_check.hpp"
#include "tasks/workers.hpp"

namespace isostep {
namespace {

std::string sha256_hex(const std::string& text) {
    std::string hex;
    for (const std::uint8_t byte : sha256(std::as_bytes(std::span(text)))) {
        hex += {"0123456789abcdef"[byte >> 4U], "0123456789abcdef"[byte & 15U]};
    }
    return hex;
}

TEST(Sha256, GivesTheExamplesOfTheStandard) {
    EXPECT_EQ(sha256_hex(""), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    EXPECT_EQ(sha256_hex("abc"),
              "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    EXPECT_EQ(sha256_hex("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"),
              "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
    EXPECT_EQ(sha256_hex(std::string(1'000'000, 'a')),
              "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

TEST(Trigonometry, AgreesWithTheCLibraryAllRound) {
    for (int step = -3000; step <= 3000; ++step) {
        const double turns = step / 1001.0;
        const double angle = turns * 2 * M_PI;
        const SinCos ours = sin_cos_of_turns(turns);
        ASSERT_NEAR(ours.sin, std::sin(angle), 1e-11);
        ASSERT_NEAR(ours.cos, std::cos(angle), 1e-11);
        ASSERT_NEAR(angle_of(3 * ours.sin, 3 * ours.cos), std::atan2(ours.sin, ours.cos), 1e-11);
    }
    EXPECT_EQ(sin_cos_of_turns(0.25).sin, 1);
    EXPECT_EQ(sin_cos_of_turns(0.25).cos, 0);
    EXPECT_EQ(angle_of(0, 0), 0);
}

TEST(Text, MustBeWellFormedUtf8) {
    for (const char* good : {"", "crate", "Kiste ü", "箱", "📦", "\xF4\x8F\xBF\xBF"}) {
        EXPECT_TRUE(check_string(good, {}).ok()) << good;
    }
    for (const char* bad : {"\x80", "\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80",
                            "\xE7\xAE", "\xE7x\xB1", "\xFF"}) {
        EXPECT_FALSE(check_string(bad, {}).ok());
    }
}

TEST(ThreadPool, RunsEachTaskOnceWhenPostedJobsForkAtTheSameTime) {
    std::vector<std::atomic<int>> runs(std::size_t{50} * 9);
    {
        ThreadPool pool(4, 4);
        for (std::size_t job = 0; job < 50; ++job) {
            pool.post([&, job] {
                const auto task = [&](std::uint32_t index) { ++runs[job * 9 + index]; };
                pool.run(9, TaskRef(&task));
            });
        }
    }
    for (const std::atomic<int>& count : runs) {
        EXPECT_EQ(count, 1);
    }
}

TEST(ThreadPool, TheCallerFinishesAloneWhileEveryThreadIsBusy) {
    std::promise<void> release;
    ThreadPool pool(2);
    pool.post([&] { release.get_future().wait(); });
    int sum = 0;
    const auto task = [&](std::uint32_t index) { sum += static_cast<int>(index); };
    pool.run(5, TaskRef(&task));
    release.set_value();
    EXPECT_EQ(sum, 10);
}

TEST(ThreadPool, ThrowsATasksExceptionToTheCallerAfterAllHaveEnded) {
    ThreadPool pool(3);
    std::atomic<int> ended = 0;
    const auto task = [&](std::uint32_t index) {
        ++ended;
        if (index % 2 == 1) {
            throw std::runtime_error("odd");
        }
    };
    EXPECT_THROW(pool.run(8, TaskRef(&task)), std::runtime_error);
    EXPECT_EQ(ended, 8);
}

TEST(Workers, AStageStartsOnlyWhenTheOneBeforeHasEnded) {
    ThreadPool pool(5);
    const std::vector<std::uint32_t> blocks{7, 1, 64, 3, 2, 100, 5};
    std::vector<std::atomic<std::uint32_t>> done(blocks.size());
    std::vector<SharedCounter> counters;
    Workers(&pool).for_stages(blocks, counters, [&](std::uint32_t stage, std::uint32_t /*block*/) {
        EXPECT_TRUE(stage == 0 || done[stage - 1] == blocks[stage - 1]);
        ++done[stage];
    });
    EXPECT_TRUE(std::equal(blocks.begin(), blocks.end(), done.begin()));
}

}  // namespace
}  // namespace isostep
