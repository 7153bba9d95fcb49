#include "state/streaming_copy.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "tasks/prefetch.hpp"

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace isostep {

void copy_past_caches(std::byte* to, const std::byte* from, std::size_t size) {
    std::size_t done = 0;
#if defined(__x86_64__)
    // Only whole lines can be written without being fetched.
    constexpr std::size_t line = cache_line_bytes;
    done = std::min(size, (line - reinterpret_cast<std::uintptr_t>(to) % line) % line);
    std::memcpy(to, from, done);
    for (; done + line <= size; done += line) {
        prefetch(from[std::min(done + 16 * line, size - 1)]);
#pragma GCC unroll 4
        for (std::size_t part = 0; part < line; part += sizeof(__m128i)) {
            _mm_stream_si128(reinterpret_cast<__m128i*>(to + done + part),
                             _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done + part)));
        }
    }
    // Unlike other stores, these are not ordered by a lock or an atomic.
    _mm_sfence();
#endif
    std::memcpy(to + done, from + done, size - done);
}

}  // namespace isostep
