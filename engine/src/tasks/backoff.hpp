#pragma once

#include <cstdint>
#include <thread>

#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace isostep {

/// Paces a loop that waits on an atomic. It spins at first, since the wait is usually microseconds,
/// and then yields, since the thread that it waits for may need this core.
class Backoff {
public:
    void wait() {
        if (++rounds_ > spins) {
            std::this_thread::yield();
            return;
        }
#if defined(__x86_64__) || defined(_M_X64)
        _mm_pause();
#elif defined(__aarch64__)
        asm volatile("yield");
#endif
    }

    /// After some hundreds of microseconds, it is cheaper to sleep.
    [[nodiscard]] bool exhausted() const { return rounds_ > spins + yields; }

private:
    static constexpr std::uint32_t spins = 500;
    static constexpr std::uint32_t yields = 500;
    std::uint32_t rounds_ = 0;
};

}  // namespace isostep
