#include "isostep/build.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include <array>
#include <cstring>

#include "isostep/hash.hpp"
#include "state/field_check.hpp"
#include "tasks/float_environment.hpp"

namespace isostep {
namespace {

std::string compiler() {
#if defined(__clang__)
    return "clang " + std::to_string(__clang_major__) + "." + std::to_string(__clang_minor__);
#else
    return "g++ " + std::to_string(__GNUC__) + "." + std::to_string(__GNUC_MINOR__);
#endif
}

std::string cpu() {
#if defined(__x86_64__)
    constexpr unsigned first_brand_leaf = 0x8000'0002;
    std::array<std::array<unsigned, 4>, 3> leaves{};
    for (unsigned i = 0; i < leaves.size(); ++i) {
        auto& [a, b, c, d] = leaves[i];
        __get_cpuid(first_brand_leaf + i, &a, &b, &c, &d);
    }
    std::array<char, sizeof(leaves)> brand{};
    std::memcpy(brand.data(), leaves.data(), sizeof(leaves));
    std::string text = "x86-64 ";
    for (const char letter : brand) {
        if (letter > ' ' && letter <= '~') {
            text += letter;
        } else if (text.back() != ' ') {
            text += ' ';
        }
    }
    return text.substr(0, text.find_last_not_of(' ') + 1);
#elif defined(__aarch64__)
    return "aarch64";
#else
    return "wasm";
#endif
}

/// The product's last bit is lost, unless it reaches the sum unrounded.
bool fuses_multiply_add() {
    const FloatEnvironment environment;
    const volatile float factor = 1 + 0x1p-12F;
    const volatile float term = -(1 + 0x1p-11F);
    const volatile float sum = factor * factor + term;
    return sum != 0;
}

}  // namespace

Status check(const Build& build) { return check_fields(build); }

Build this_build(const Execution& execution) {
    const Simd simd = execution.simd == Simd::automatic ? available_simd().back() : execution.simd;
    return {.release = ISOSTEP_RELEASE,
            .simulation_version = simulation_version,
            .compiler = compiler(),
            .system = ISOSTEP_SYSTEM,
            .cpu = cpu(),
            .simd = std::string(simd_name(simd)),
            .workers = execution.tasks != nullptr ? execution.tasks->worker_count() : 1,
            .fuses_multiply_add = fuses_multiply_add()};
}

}  // namespace isostep
