// Boxes along the axes.
#pragma once

#include <limits>

#include "math/vector.hpp"

namespace isostep {

template <class T>
struct AxisBox {
    Vector3<T> lower{};
    Vector3<T> upper{};

    static constexpr auto fields() {
        return FieldList{field(1, "lower", &AxisBox::lower), field(2, "upper", &AxisBox::upper)};
    }
};

/// Within a shape or a body, or in a tree.
using Aabb = AxisBox<float>;
/// In the world, and as tight far from the origin as near it.
using WorldBox = AxisBox<double>;

template <class T>
inline bool overlaps(const AxisBox<T>& a, const AxisBox<T>& b) {
    // One branch on the widest gap predicts better than six on the comparisons.
    const Vector3<T> gap = max(a.lower - b.upper, b.lower - a.upper);
    return max(max(gap.x, gap.y), gap.z) <= 0;
}

/// The same in two lanes, since each pair asks it on every tick.
inline bool overlaps(const WorldBox& a, const WorldBox& b) {
    using Two [[gnu::vector_size(2 * sizeof(double))]] = double;
    const auto xy = [](const Position& p) { return Two{p.x, p.y}; };
    const auto all = (xy(a.lower) <= xy(b.upper)) & (xy(b.lower) <= xy(a.upper)) &
                     (Two{a.lower.z, b.lower.z} <= Two{b.upper.z, a.upper.z});
    return bits_of(reinterpret_cast<ColumnMask>(all)) == all_slots;
}

template <class T>
inline bool contains(const AxisBox<T>& outer, const AxisBox<T>& inner) {
    const Vector3<T> excess = max(outer.lower - inner.lower, inner.upper - outer.upper);
    return max(max(excess.x, excess.y), excess.z) <= 0;
}

/// A box of floats that is laid out to be tested against many others, in two comparisons each.
class BoxProbe {
public:
    explicit BoxProbe(const Aabb& box)
        : highs_{box.upper.x, box.upper.y, box.upper.z, infinity},
          lows_{-infinity, box.lower.x, box.lower.y, box.lower.z} {}

    [[nodiscard]] bool overlaps(const Aabb& other) const {
        // Its first four floats, and its last four.
        static_assert(sizeof(Aabb) == 6 * sizeof(float));
        return bits_of((column_at(&other) <= highs_) & (lows_ <= column_at(&other.lower.z))) ==
               all_slots;
    }

private:
    static constexpr float infinity = std::numeric_limits<float>::infinity();

    Column highs_;
    Column lows_;
};

inline Aabb merged(const Aabb& a, const Aabb& b) {
    return {min(a.lower, b.lower), max(a.upper, b.upper)};
}

inline Aabb inflated(const Aabb& box, float margin) {
    const Vec3 all{margin, margin, margin};
    return {box.lower - all, box.upper + all};
}

/// Half the surface area.
inline float half_area(const Aabb& box) {
    const Vec3 size = box.upper - box.lower;
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

inline WorldBox widened(const Aabb& box) { return {widened(box.lower), widened(box.upper)}; }

/// A box of floats that contains `box`.
inline Aabb enclosing(const WorldBox& box) {
    const auto rounding = [](const Position& p) {
        return abs(p) * 0x1p-23 + Position{1e-30, 1e-30, 1e-30};
    };
    return {narrowed(box.lower - rounding(box.lower)), narrowed(box.upper + rounding(box.upper))};
}

}  // namespace isostep
