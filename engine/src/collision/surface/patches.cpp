#include "collision/surface/patches.hpp"

#include <algorithm>
#include <span>

namespace isostep::geometry {
namespace {

/// Normals within 3 degrees are alike.
constexpr float alike_cosine = 0.9986F;
/// When there are too many patches, those within 30 degrees may still merge.
constexpr float crowded_cosine = 0.866F;

/// Lowers each of the squared distances to that of its point from a line, which has a length.
void lower_to_line(std::span<const ManifoldPoint> points, const Vec3& start, const Vec3& end,
                   float* distances_squared) {
    const Vec3 span = end - start;
    const Vec3 per_span = span * (1 / length_squared(span));
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec3 offset = points[i].position - start;
        const Vec3 aside = offset - span * clamp(dot(offset, per_span), 0.0F, 1.0F);
        distances_squared[i] = min(distances_squared[i], length_squared(aside));
    }
}

/// A later point must be clearly deeper, so that rounding does not choose among level ones.
template <class Points>
const ManifoldPoint& deepest_of(const Points& points, float clearly) {
    const ManifoldPoint* deepest = points.begin();
    for (const ManifoldPoint& point : points) {
        deepest = point.separation < deepest->separation - clearly ? &point : deepest;
    }
    return *deepest;
}

}  // namespace

void Patches::add(const Vec3& normal, const ManifoldPoint& point, std::uint8_t material) {
    std::size_t index = 0;
    while (index < patches_.size() && (dot(patches_[index].first_normal, normal) < alike_cosine ||
                                       patches_[index].material != material)) {
        ++index;
    }
    if (index == patches_.size()) {
        patches_.emplace_back(normal, material);
    }
    const float nearness = tolerance_ / (tolerance_ + max(point.separation, 0.0F));
    patches_[index].normal_sum += normal * (nearness * nearness);
    add_to(patches_[index], point);
    if (patches_.full()) {
        remove_one();
    }
}

void Patches::add_to(Patch& patch, const ManifoldPoint& point) const {
    // Triangles that share an edge or a corner give the same point, and mostly come in turn.
    constexpr std::size_t recent = 6;
    for (std::size_t i = std::max(patch.points.size(), recent) - recent; i < patch.points.size();
         ++i) {
        const ManifoldPoint& known = patch.points[i];
        if (length_squared(known.position - point.position) <= 4 * tolerance_ * tolerance_ &&
            known.separation <= point.separation + tolerance_ / 8) {
            return;
        }
    }
    if (patch.points.full()) {
        reduce(patch.points);
    }
    patch.points.push_back(point);
}

// The deepest point, and then each time the one farthest from the lines between those already
// kept. Distance counts for less the higher a point is, or one that bears weight would lose its
// place to one that is far off and only near the surface. But the last must be free to go to
// the far side of a tilted round base, which would else fall there unseen, and wobble for ever.
void Patches::reduce(Points& points) const {
    constexpr float least_last_weight = 0.15F;
    constexpr float clearly = 1.04F;
    std::array<ManifoldPoint, max_manifold_points> kept{deepest_of(points, tolerance_ / 8)};
    InlineVector<float, Points::capacity> distances_squared;
    InlineVector<float, Points::capacity> weights;
    for (const ManifoldPoint& point : points) {
        const float above = max(point.separation - kept[0].separation, 0.0F);
        const float nearness = tolerance_ / (tolerance_ + above);
        weights.push_back(nearness * nearness);
        distances_squared.push_back(length_squared(point.position - kept[0].position));
    }
    std::size_t count = 1;
    while (count < kept.size()) {
        for (std::size_t other = 0; other + 1 < count; ++other) {
            lower_to_line({points.begin(), points.size()}, kept[other].position,
                          kept[count - 1].position, distances_squared.begin());
        }
        const float least_weight = count + 1 == kept.size() ? least_last_weight : 0;
        float to_beat = 0;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const float score = distances_squared[i] * max(weights[i], least_weight);
            if (distances_squared[i] > 4 * tolerance_ * tolerance_ && score > to_beat) {
                kept[count] = points[i];
                to_beat = score * clearly;
            }
        }
        if (to_beat == 0) {
            break;
        }
        ++count;
    }
    points.clear();
    for (std::size_t i = 0; i < count; ++i) {
        points.push_back(kept[i]);
    }
}

/// Merges the two patches that are most alike, or if none are close, drops the shallowest.
void Patches::remove_one() {
    const auto gap_of = [&](std::size_t index) {
        return deepest_of(patches_[index].points, 0).separation;
    };
    std::size_t shallowest = 0;
    std::size_t into = 0;
    std::size_t from = 0;
    float best_cosine = crowded_cosine;
    for (std::size_t second = 1; second < patches_.size(); ++second) {
        shallowest = gap_of(second) >= gap_of(shallowest) ? second : shallowest;
        for (std::size_t first = 0; first < second; ++first) {
            const float cosine = dot(patches_[first].first_normal, patches_[second].first_normal);
            if (cosine > best_cosine) {
                best_cosine = cosine;
                into = first;
                from = second;
            }
        }
    }
    if (from != into) {
        Patch& merged = patches_[into];
        merged.normal_sum += patches_[from].normal_sum;
        merged.first_normal = normalized(merged.first_normal + patches_[from].first_normal);
        for (const ManifoldPoint& point : patches_[from].points) {
            add_to(merged, point);
        }
    }
    patches_[from != into ? from : shallowest] = patches_.pop_back();
}

SurfaceManifolds Patches::finish() {
    SurfaceManifolds result;
    result.count = static_cast<std::uint32_t>(patches_.size());
    result.clearance = max(clearance_, 0.0F);
    for (std::size_t index = 0; index < patches_.size(); ++index) {
        Patch& patch = patches_[index];
        if (patch.points.size() > 1) {
            reduce(patch.points);
        }
        Manifold& manifold = result.manifolds[index];
        manifold.normal = narrowed(normalized(widened(patch.normal_sum)));
        for (const ManifoldPoint& point : patch.points) {
            manifold.points[manifold.count++] = point;
        }
        result.materials[index] = patch.material;
    }
    return result;
}

}  // namespace isostep::geometry
