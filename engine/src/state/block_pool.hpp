// Keeps the memory of dropped pages for the next ones, so that saving into a ring stays off the
// heap. A save may be dropped on any thread, and after its world is gone.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <new>
#include <utility>

namespace isostep {

/// For blocks of one size.
class BlockPool {
public:
    BlockPool() = default;
    BlockPool(const BlockPool&) = delete;
    BlockPool& operator=(const BlockPool&) = delete;

    ~BlockPool() {
        while (first_ != nullptr) {
            ::operator delete(std::exchange(first_, first_->next));
        }
    }

    void* take(std::size_t bytes) {
        const std::lock_guard lock(mutex_);
        if (first_ == nullptr) {
            return ::operator new(bytes);
        }
        --count_;
        return std::exchange(first_, first_->next);
    }

    void give(void* block) {
        const std::lock_guard lock(mutex_);
        if (count_ == max_kept) {
            ::operator delete(block);
            return;
        }
        ++count_;
        first_ = new (block) Free{first_};
    }

private:
    static constexpr std::size_t max_kept = 1024;

    struct Free {
        Free* next;
    };

    std::mutex mutex_;
    Free* first_ = nullptr;
    std::size_t count_ = 0;
};

/// For `std::allocate_shared` of one type. Each block keeps its pool alive.
template <class T>
struct PoolAllocator {
    using value_type = T;

    explicit PoolAllocator(std::shared_ptr<BlockPool> from) : pool(std::move(from)) {}
    template <class Other>
    explicit(false) PoolAllocator(const PoolAllocator<Other>& other) : pool(other.pool) {}

    /// `allocate_shared` always asks for one.
    T* allocate(std::size_t count) { return static_cast<T*>(pool->take(count * sizeof(T))); }
    void deallocate(T* block, std::size_t /*count*/) { pool->give(block); }
    bool operator==(const PoolAllocator& other) const = default;

    std::shared_ptr<BlockPool> pool;
};

}  // namespace isostep
