#pragma once

#include <deque>
#include <utility>

#include "isostep/frame.hpp"

namespace isostep::service {

/// One item for each of a world's latest ticks. The last is kept whatever its size.
template <class T>
class History {
public:
    History(std::size_t max_ticks, std::size_t max_bytes)
        : max_ticks_(max_ticks), max_bytes_(max_bytes) {}

    /// `tick` follows the last, unless there is none.
    void append(Tick tick, T item, std::size_t bytes) {
        first_tick_ = items_.empty() ? tick : first_tick_;
        items_.emplace_back(std::move(item), bytes);
        bytes_ += bytes;
        while (items_.size() > 1 && (items_.size() > max_ticks_ || bytes_ > max_bytes_)) {
            bytes_ -= items_.front().second;
            items_.pop_front();
            ++first_tick_;
        }
    }

    void clear() {
        items_.clear();
        bytes_ = 0;
    }

    /// Null unless it is held.
    [[nodiscard]] const T* at(Tick tick) const {
        const bool held = tick >= first_tick_ && tick - first_tick_ < items_.size();
        return held ? &items_[tick - first_tick_].first : nullptr;
    }

    /// For an error: which ticks are held.
    [[nodiscard]] std::string range() const {
        return items_.empty() ? "none is"
                              : "ticks " + std::to_string(first_tick_) + " to " +
                                    std::to_string(first_tick_ + items_.size() - 1) + " are";
    }

private:
    std::size_t max_ticks_;
    std::size_t max_bytes_;
    std::deque<std::pair<T, std::size_t>> items_;
    std::size_t bytes_ = 0;
    Tick first_tick_ = 0;
};

}  // namespace isostep::service
