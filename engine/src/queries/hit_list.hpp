// The first hits by distance and id, of those that are offered in any order.
#pragma once

#include <limits>
#include <optional>
#include <tuple>
#include <vector>

#include "isostep/queries.hpp"

namespace isostep::queries {

/// To the nearest 2^-30, about a nanometre. Two distances that differ only by the rounding of their
/// sums then tie, and their ids decide. No two change their order.
inline double on_grid(double distance) { return (distance + 0x1p22) - 0x1p22; }

struct Rank {
    double distance = 0;
    /// The `shape_key`.
    std::uint64_t shape = 0;

    friend bool operator<(const Rank& a, const Rank& b) {
        return std::tie(a.distance, a.shape) < std::tie(b.distance, b.shape);
    }
};

class HitList {
public:
    explicit HitList(QueryMode mode, std::uint32_t max_hits = 1)
        : mode_(mode), max_hits_(max_hits) {}

    /// No hit of this rank or above can change the answer.
    [[nodiscard]] const Rank& cutoff() const { return cutoff_; }

    /// `rank` is below the cutoff.
    void add(const Rank& rank, const Hit& hit);

    /// For the mode `first`.
    [[nodiscard]] const std::optional<Hit>& first() const { return first_; }
    [[nodiscard]] QueryResult result() &&;

private:
    struct Entry {
        Rank rank;
        Hit hit;

        friend bool operator<(const Entry& a, const Entry& b) { return a.rank < b.rank; }
    };

    QueryMode mode_;
    std::uint32_t max_hits_;
    Rank cutoff_{std::numeric_limits<double>::max()};
    std::optional<Hit> first_;
    /// For the mode `all`, with the last hit on top.
    std::vector<Entry> heap_;
    bool truncated_ = false;
};

}  // namespace isostep::queries
