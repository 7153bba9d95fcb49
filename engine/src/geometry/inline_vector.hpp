// A list on the stack, for scratch data in code that must not allocate.
#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>

namespace isostep::geometry {

/// Room that is not used is never written, so a generous capacity costs no time.
template <class T, std::size_t Capacity>
class InlineVector {
    static_assert(std::is_trivially_destructible_v<T>);

public:
    static constexpr std::size_t capacity = Capacity;

    // NOLINTNEXTLINE(modernize-use-equals-default): that would let `{}` zero the storage.
    InlineVector() {}

    template <class... Arguments>
    void emplace_back(const Arguments&... arguments) {
        assert(!full());
        new (storage_.data() + size_ * sizeof(T)) T(arguments...);
        ++size_;
    }
    void push_back(const T& item) { emplace_back(item); }
    /// Takes no branch, which pays when `wanted` is hard to predict. There must be room either way.
    void push_back_if(bool wanted, const T& item) {
        push_back(item);
        size_ -= wanted ? 0 : 1;
    }
    T pop_back() {
        assert(!empty());
        return begin()[--size_];
    }
    void clear() { size_ = 0; }
    /// Once the items up to `last` have been written through `begin()`.
    void end_at(const T* last) { size_ = static_cast<std::size_t>(last - begin()); }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] bool full() const { return size_ == Capacity; }

    [[nodiscard]] T* begin() { return reinterpret_cast<T*>(storage_.data()); }
    [[nodiscard]] const T* begin() const { return reinterpret_cast<const T*>(storage_.data()); }
    [[nodiscard]] const T* end() const { return begin() + size_; }
    T& operator[](std::size_t index) { return begin()[index]; }
    const T& operator[](std::size_t index) const { return begin()[index]; }

private:
    std::size_t size_ = 0;
    alignas(T) std::array<std::byte, Capacity * sizeof(T)> storage_;
};

}  // namespace isostep::geometry
