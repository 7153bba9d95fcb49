// Plain members that several workers change within one fork, which orders them with all else. This
// is what `std::atomic_ref` does, which Emscripten's library lacks.
#pragma once

#include <cstdint>

namespace isostep {

template <class T>
T load_shared(const T& shared) {
    T value;
    __atomic_load(&shared, &value, __ATOMIC_RELAXED);
    return value;
}

template <class T>
void store_shared(T& shared, T value) {
    __atomic_store(&shared, &value, __ATOMIC_RELAXED);
}

/// Returns false, and stores nothing, unless it was `expected`.
template <class T>
bool replace_shared(T& shared, T expected, T value) {
    return __atomic_compare_exchange(&shared, &expected, &value, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

template <class T>
void clear_bits_shared(T& shared, T bits) {
    __atomic_fetch_and(&shared, ~bits, __ATOMIC_RELAXED);
}

}  // namespace isostep
