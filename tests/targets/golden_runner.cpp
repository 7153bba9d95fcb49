// Plays the golden scenes. It needs no test framework or files, so it runs on every target.
//
//   golden_runner               prints what golden_hashes.txt must hold
//   golden_runner odd-modes     the same, with other rounding and with denormals flushed
//   golden_runner snapshot      prints the last scene's halfway snapshot, in hex
//   golden_runner resume        plays on from each such line of its input, and prints a digest for
//   each
#include <cfenv>
#include <cstdio>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "golden_scenes.hpp"

namespace isostep::test {
namespace {

template <class T>
T value_of(Result<T> result) {
    if (!result.ok()) {
        throw std::runtime_error(result.status().to_string());
    }
    return *std::move(result);
}

/// Multiplying by an odd number loses nothing, so a change in any one hash changes the chain's end.
Hash chain(Hash digest, Hash next) {
    digest = (digest ^ next) * 0x9e37'79b9'7f4a'7c15U;
    return digest ^ (digest >> 32U);
}

/// Chains the hash of every tick up to `last`.
Hash play(World& world, const GoldenScene& golden, Tick last, Hash digest) {
    const Script script(golden.scene);
    while (world.tick() < last) {
        const Frame frame = golden_frame(golden, script, world);
        value_of(world.advance(value_of(decode_frame(encode_frame(frame)))));
        digest = chain(digest, world.hash());
    }
    return digest;
}

/// Halfway, the world goes through a snapshot.
std::string line_of(const GoldenScene& golden, const Execution& execution) {
    World world = value_of(World::create(golden.scene, execution));
    Hash digest = play(world, golden, golden.ticks / 2, chain(0, world.hash()));
    const std::string snapshot = world.snapshot();
    world = value_of(World::from_snapshot(snapshot, execution));
    digest = play(world, golden, golden.ticks, digest);
    return golden.name + " ticks " + std::to_string(golden.ticks) + " digest " + to_hex(digest) +
           " snapshot " + to_hex(checksum(snapshot));
}

void print_golden_hashes(const std::vector<GoldenScene>& scenes) {
    // A target that cannot catch protozero's exceptions aborts here.
    if (decode_frame("\xff").ok()) {
        throw std::runtime_error("a malformed frame was accepted");
    }
#if defined(__EMSCRIPTEN__)
    ThreadPool pool(1);
#else
    ThreadPool pool(3);
#endif
    std::cout << "simulation_version " << simulation_version << '\n';
    for (const GoldenScene& golden : scenes) {
        const std::string line = line_of(golden, {.simd = Simd::scalar, .rules = &golden_rules()});
        for (const Simd simd : available_simd()) {
            if (simd != Simd::scalar &&
                line_of(golden, {.tasks = &pool, .simd = simd, .rules = &golden_rules()}) != line) {
                throw std::runtime_error(golden.name + " differs between scalar and " +
                                         std::string(simd_name(simd)));
            }
        }
        std::cout << line << '\n';
    }
}

/// Threads that start later take these on.
void print_in_odd_modes(const std::vector<GoldenScene>& scenes) {
#if defined(__x86_64__)
    constexpr unsigned flush_denormals = 0x8040;
    _mm_setcsr(_mm_getcsr() | flush_denormals);
#endif
#if defined(FE_UPWARD)
    std::fesetround(FE_UPWARD);
#endif
    print_golden_hashes(scenes);
    const volatile float tiny = 1e-30F;
    const volatile float sum = 1 + tiny;
    if (sum == 1) {
        throw std::runtime_error("the caller's rounding mode was not kept");
    }
}

void print_snapshot(const GoldenScene& golden) {
    World world = value_of(World::create(golden.scene, {.rules = &golden_rules()}));
    play(world, golden, golden.ticks / 2, 0);
    for (const char byte : world.snapshot()) {
        std::cout << to_hex(static_cast<unsigned char>(byte)).substr(14);
    }
    std::cout << '\n';
}

void resume_from_each(const GoldenScene& golden) {
    for (std::string hex; std::cin >> hex;) {
        std::string snapshot;
        for (std::size_t i = 0; i < hex.size(); i += 2) {
            snapshot += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
        }
        World world = value_of(World::from_snapshot(snapshot, {.rules = &golden_rules()}));
        std::cout << to_hex(play(world, golden, golden.ticks, 0)) << '\n';
    }
}

void run(const std::string& mode) {
    const std::vector<GoldenScene> scenes = golden_scenes();
    if (mode.empty()) {
        print_golden_hashes(scenes);
    } else if (mode == "odd-modes") {
        print_in_odd_modes(scenes);
    } else if (mode == "snapshot") {
        print_snapshot(scenes.back());
    } else if (mode == "resume") {
        resume_from_each(scenes.back());
    } else {
        throw std::runtime_error("usage: golden_runner [odd-modes|snapshot|resume]");
    }
}

}  // namespace
}  // namespace isostep::test

int main(int argc, char** argv) {
    try {
        isostep::test::run(argc > 1 ? argv[1] : "");
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
