#include <array>

#include "dynamics/kernels/kernels.hpp"

namespace isostep {
namespace {

/// In the order of `Simd`.
constexpr std::array<std::string_view, 6> names{"auto", "scalar", "sse2",
                                                "avx2", "neon",   "simd128"};

}  // namespace

const Kernels* kernels_for(Simd simd) {
    switch (simd) {
        case Simd::automatic:
            return kernels_for(available_simd().back());
        case Simd::scalar:
            return &scalar_kernels;
#if defined(__x86_64__)
        case Simd::sse2:
            return &four_kernels;
        case Simd::avx2:
            // A world may be made by a static constructor, before the runtime has looked at the
            // CPU.
            __builtin_cpu_init();
            return __builtin_cpu_supports("avx2") ? &avx2_kernels : nullptr;
#elif defined(__aarch64__)
        case Simd::neon:
            return &four_kernels;
#elif defined(__wasm_simd128__)
        case Simd::simd128:
            return &four_kernels;
#endif
        default:
            return nullptr;
    }
}

std::vector<Simd> available_simd() {
    std::vector<Simd> available;
    for (const Simd simd : {Simd::scalar, Simd::sse2, Simd::neon, Simd::simd128, Simd::avx2}) {
        if (kernels_for(simd) != nullptr) {
            available.push_back(simd);
        }
    }
    return available;
}

std::string_view simd_name(Simd simd) {
    const auto index = static_cast<std::size_t>(simd);
    return index < names.size() ? names[index] : "unknown";
}

std::optional<Simd> simd_from_name(std::string_view name) {
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (names[index] == name) {
            return static_cast<Simd>(index);
        }
    }
    return std::nullopt;
}

}  // namespace isostep
