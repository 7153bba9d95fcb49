// The arrays that state lives in. A save copies a `std::vector` whole, and a `PagedArray` in part.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "state/page_history.hpp"

namespace isostep {

/// An index that refers to nothing.
inline constexpr std::uint32_t none = ~std::uint32_t{0};

template <class Container>
std::uint32_t count_of(const Container& container) {
    return static_cast<std::uint32_t>(container.size());
}

/// Removes an item by moving the last one into its place.
template <class T>
void swap_remove(std::vector<T>& items, std::size_t index) {
    items[index] = items.back();
    items.pop_back();
}

/// For what seldom changes. A save copies only the pages that `edit` and `push_back` have marked,
/// so only one thread at a time may call those.
template <class T>
class PagedArray {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    [[nodiscard]] std::uint32_t size() const { return count_of(items_); }
    const T& operator[](std::uint32_t index) const { return items_[index]; }

    T& edit(std::uint32_t index) {
        history_.mark(index / items_per_page);
        return items_[index];
    }

    void push_back(const T& item) {
        history_.mark(items_.size() / items_per_page);
        items_.push_back(item);
    }

    std::size_t save(PageImage& into) {
        return history_.save(std::as_bytes(std::span<const T>(items_)), into);
    }

    std::size_t restore(const PageImage& image) {
        items_.resize(image.size_bytes / sizeof(T));
        return history_.restore(image, std::as_writable_bytes(std::span<T>(items_)));
    }

private:
    static constexpr std::size_t items_per_page = PageHistory::max_page_bytes / sizeof(T);

    std::vector<T> items_;
    PageHistory history_{items_per_page * sizeof(T)};
};

}  // namespace isostep
