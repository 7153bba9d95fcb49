#include "allocation_counter.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace isostep::test {
namespace {

std::atomic<bool> counting = false;
std::atomic<std::size_t> counted = 0;

void* allocate(std::size_t size, std::size_t alignment) {
    if (counting) {
        count_allocation();
    }
    alignment = std::max(alignment, alignof(std::max_align_t));
    // aligned_alloc takes a multiple of the alignment, and new must not return null for 0 bytes.
    void* const block = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    return block;
}

}  // namespace

[[gnu::noinline]] void count_allocation() { ++counted; }

AllocationCounter::AllocationCounter() : counted_before_(counted) { counting = true; }
AllocationCounter::~AllocationCounter() { counting = false; }
std::size_t AllocationCounter::count() const { return counted - counted_before_; }

}  // namespace isostep::test

// The standard has the array and nothrow forms call these.
void* operator new(std::size_t size) { return isostep::test::allocate(size, 1); }
void* operator new(std::size_t size, std::align_val_t alignment) {
    return isostep::test::allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    std::free(block);
}
