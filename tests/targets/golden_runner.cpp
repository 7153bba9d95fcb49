// Prints what golden_hashes.txt must hold. It needs no test framework, threads or files, so it runs
// on every target that the engine builds for.
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>

#include "example_scene.hpp"
#include "isostep/bench/mixed_pile.hpp"
#include "isostep/world.hpp"
#include "playground.hpp"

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

/// Chains the hash of every tick. Halfway, the world goes through a snapshot.
Hash digest_of_run(const Scene& scene, Tick ticks, Simd simd) {
    const Execution execution{.simd = simd};
    const Script script(scene);
    World world = value_of(World::create(scene, execution));
    Hash digest = chain(0, world.hash());
    for (Tick tick = 1; tick <= ticks; ++tick) {
        Frame frame{.tick = tick};
        script.add_to(frame);
        value_of(world.advance(value_of(decode_frame(encode_frame(frame)))));
        digest = chain(digest, world.hash());
        if (tick == ticks / 2) {
            world = value_of(World::from_snapshot(world.snapshot(), execution));
        }
    }
    return digest;
}

void print_line(const std::string& name, const Scene& scene, Tick ticks) {
    const Hash digest = digest_of_run(scene, ticks, Simd::scalar);
    for (const Simd simd : available_simd()) {
        if (simd != Simd::scalar && digest_of_run(scene, ticks, simd) != digest) {
            throw std::runtime_error(name + " differs between scalar and " +
                                     std::string(simd_name(simd)));
        }
    }
    std::puts((name + " ticks " + std::to_string(ticks) + " digest " + to_hex(digest)).c_str());
}

void print_golden_hashes() {
    // A target that cannot catch protozero's exceptions aborts here.
    if (decode_frame("\xff").ok()) {
        throw std::runtime_error("a malformed frame was accepted");
    }
    std::puts(("simulation_version " + std::to_string(simulation_version)).c_str());
    print_line("example_scene", example_scene(), 180);
    print_line("mixed_pile_1000", bench::mixed_pile(1000, 1), 240);
    // Long enough for its bodies to fall asleep.
    print_line("mixed_pile_24", bench::mixed_pile(24, 2), 900);
    print_line("playground", playground(), 600);
}

}  // namespace
}  // namespace isostep::test

int main() {
    try {
        isostep::test::print_golden_hashes();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
