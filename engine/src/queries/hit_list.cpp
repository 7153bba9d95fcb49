#include "queries/hit_list.hpp"

#include <algorithm>

namespace isostep::queries {

void HitList::add(const Rank& rank, const Hit& hit) {
    if (mode_ != QueryMode::all) {
        first_ = hit;
        cutoff_ = mode_ == QueryMode::any ? Rank{-1} : rank;
        return;
    }
    heap_.push_back({rank, hit});
    std::push_heap(heap_.begin(), heap_.end());
    // Until one hit too many is known, even the farthest would change the answer.
    if (heap_.size() > max_hits_) {
        std::pop_heap(heap_.begin(), heap_.end());
        heap_.pop_back();
        truncated_ = true;
        cutoff_ = heap_.front().rank;
    }
}

QueryResult HitList::result() && {
    QueryResult result{.found = first_.has_value() || !heap_.empty(), .truncated = truncated_};
    if (first_ && mode_ == QueryMode::first) {
        result.hits.push_back(*first_);
    }
    std::sort_heap(heap_.begin(), heap_.end());
    result.hits.reserve(heap_.size());
    for (const Entry& entry : heap_) {
        result.hits.push_back(entry.hit);
    }
    return result;
}

}  // namespace isostep::queries
