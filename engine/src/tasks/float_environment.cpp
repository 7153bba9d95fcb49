#include "tasks/float_environment.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace isostep {
namespace {

#if defined(__x86_64__) || defined(_M_X64)

// MXCSR with every exception masked, and flush-to-zero and denormals-are-zero off.
constexpr std::uint64_t standard_mode = 0x1F80;
std::uint64_t read_mode() { return _mm_getcsr(); }
void write_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }

#elif defined(__aarch64__)

constexpr std::uint64_t standard_mode = 0;
std::uint64_t read_mode() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
void write_mode(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }

#elif defined(__wasm__)

// WebAssembly has one mode.
constexpr std::uint64_t standard_mode = 0;
std::uint64_t read_mode() { return standard_mode; }
void write_mode(std::uint64_t /*mode*/) {}

#else
#error "Isostep's determinism contract covers x86-64, AArch64 and WebAssembly."
#endif

}  // namespace

FloatEnvironment::FloatEnvironment() : callers_mode_(read_mode()) { write_mode(standard_mode); }

FloatEnvironment::~FloatEnvironment() { write_mode(callers_mode_); }

}  // namespace isostep
