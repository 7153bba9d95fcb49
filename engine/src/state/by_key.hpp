// Lists of records that are kept in the order of their keys, which is id order.
#pragma once

#include <algorithm>

#include "state/records.hpp"

namespace isostep {

template <class List>
void sort_by_key(List& list) {
    std::sort(list.begin(), list.end(),
              [](const auto& a, const auto& b) { return key_of(a) < key_of(b); });
}

/// Where the record with `key` is, or would go.
template <class List, class Key>
auto place_of_key(List& list, const Key& key) {
    return std::lower_bound(list.begin(), list.end(), key,
                            [](const auto& record, const Key& k) { return key_of(record) < k; });
}

/// Null if absent.
template <class List, class Key>
auto* find_by_key(List& list, const Key& key) {
    const auto place = place_of_key(list, key);
    return place != list.end() && key_of(*place) == key ? &*place : nullptr;
}

template <class List, class Key>
void erase_by_key(List& list, const Key& key) {
    if (find_by_key(list, key) != nullptr) {
        list.erase(place_of_key(list, key));
    }
}

}  // namespace isostep
