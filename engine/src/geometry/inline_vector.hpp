// A list on the stack, for scratch data in code that must not allocate.
#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <new>
#include <type_traits>

namespace isostep::geometry {

/// Room that is not used is never written, so a generous capacity costs no time.
template <class T, std::size_t Capacity>
class InlineVector {
    static_assert(std::is_trivially_destructible_v<T>);

public:
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init,modernize-use-equals-default)
    InlineVector() {}

    void push_back(const T& item) {
        assert(!full());
        new (storage_.data() + size_ * sizeof(T)) T(item);
        ++size_;
    }
    void clear() { size_ = 0; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] bool full() const { return size_ == Capacity; }

    // NOLINTBEGIN(cppcoreguidelines-pro-type-reinterpret-cast)
    [[nodiscard]] T* begin() { return reinterpret_cast<T*>(storage_.data()); }
    [[nodiscard]] const T* begin() const { return reinterpret_cast<const T*>(storage_.data()); }
    // NOLINTEND(cppcoreguidelines-pro-type-reinterpret-cast)
    [[nodiscard]] const T* end() const { return begin() + size_; }
    T& operator[](std::size_t index) { return begin()[index]; }
    const T& operator[](std::size_t index) const { return begin()[index]; }

private:
    std::size_t size_ = 0;
    alignas(T) std::array<std::byte, Capacity * sizeof(T)> storage_;
};

}  // namespace isostep::geometry
