// Boxes along the axes.
#pragma once

#include "math/vector.hpp"

namespace isostep {

struct Aabb {
    Vec3 lower{};
    Vec3 upper{};

    static constexpr auto fields() {
        return FieldList{field(1, "lower", &Aabb::lower), field(2, "upper", &Aabb::upper)};
    }
};

inline bool overlaps(const Aabb& a, const Aabb& b) {
    // One branch on the widest gap predicts better than six on the comparisons.
    const Vec3 gap = max(a.lower - b.upper, b.lower - a.upper);
    return max(max(gap.x, gap.y), gap.z) <= 0;
}

inline bool contains(const Aabb& outer, const Aabb& inner) {
    const Vec3 excess = max(outer.lower - inner.lower, inner.upper - outer.upper);
    return max(max(excess.x, excess.y), excess.z) <= 0;
}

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

}  // namespace isostep
