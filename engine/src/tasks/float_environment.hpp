#pragma once

#include <cstdint>

namespace isostep {

/// While one lives, its thread rounds to nearest, keeps denormals and traps nothing. Game processes
/// often set other modes, so every entry into the engine and every task holds one.
class FloatEnvironment {
public:
    FloatEnvironment();
    FloatEnvironment(const FloatEnvironment&) = delete;
    FloatEnvironment& operator=(const FloatEnvironment&) = delete;
    ~FloatEnvironment();

private:
    std::uint64_t callers_mode_;
};

}  // namespace isostep
