// Counts the calls of operator new in all its forms, which allocation_counter.cpp replaces.
#pragma once

#include <cstddef>

namespace isostep::test {

/// Counts, on every thread, from its construction to its destruction. Only one may exist at a time.
class AllocationCounter {
public:
    AllocationCounter();
    AllocationCounter(const AllocationCounter&) = delete;
    AllocationCounter& operator=(const AllocationCounter&) = delete;
    ~AllocationCounter();

    [[nodiscard]] std::size_t count() const;

private:
    std::size_t counted_before_;
};

/// Is called for each allocation that counts. Break here in a debugger to see who allocates.
void count_allocation();

}  // namespace isostep::test
