// Ear clipping, after Meisters: a simple polygon has a corner whose triangle holds no other corner,
// and cutting that off leaves a simple polygon.
#include "polygon.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace isostep::formats {
namespace {

/// A corner counts as lying on a line if it is within this share of the line's length from it.
/// Rounding moves corners off a straight edge, and a triangle of three such has no useful normal.
constexpr double straight_enough = 1e-3;

struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

/// Twice the triangle's area, positive if it turns left.
double turn(Point a, Point b, Point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double distance_squared(Point a, Point b) {
    return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
}

/// The face seen along the axis that shows most of it, from the side on which it winds left.
std::vector<Point> flatten(std::span<const float> vertices,
                           std::span<const std::uint32_t> corners) {
    const auto point = [&](std::size_t corner, std::size_t axis) {
        const auto at = [&](std::size_t i) -> double {
            return vertices[3 * std::size_t{corners[corner]} + i % 3];
        };
        return Point{at(axis + 1), at(axis + 2)};
    };
    std::array<double, 3> areas{};
    std::size_t best = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (std::size_t i = 2; i < corners.size(); ++i) {
            areas[axis] += turn(point(0, axis), point(i - 1, axis), point(i, axis));
        }
        best = std::abs(areas[axis]) > std::abs(areas[best]) ? axis : best;
    }
    std::vector<Point> points;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Point seen = point(i, best);
        points.push_back({areas[best] < 0 ? -seen.x : seen.x, seen.y});
    }
    return points;
}

/// The corners that remain, as a ring.
class Outline {
public:
    Outline(std::span<const float> vertices, std::span<const std::uint32_t> corners,
            std::vector<std::uint32_t>& indices)
        : indices_(&indices), remaining_(corners.size()) {
        const std::vector<Point> points = flatten(vertices, corners);
        for (std::size_t i = 0; i < remaining_; ++i) {
            ring_.push_back(
                {points[i], corners[i], (i + remaining_ - 1) % remaining_, (i + 1) % remaining_});
        }
    }

    /// Goes round until a triangle remains, or a whole lap finds no ear.
    void clip_ears(double tolerance) {
        // If any corner is inside an ear, then so is one that is not convex.
        blockers_.clear();
        for (std::size_t i = 0, at = cursor_; i < remaining_; ++i, at = ring_[at].next) {
            ring_[at].tried = false;
            if (!is_convex(ring_[at], tolerance)) {
                blockers_.push_back(at);
            }
        }
        for (std::size_t misses = 0; remaining_ > 3 && misses < remaining_;) {
            Corner& corner = ring_[cursor_];
            if (!corner.tried && is_ear(corner, tolerance)) {
                clip();
                misses = 0;
            } else {
                corner.tried = true;
                cursor_ = corner.next;
                ++misses;
            }
        }
    }

    void clip_the_rest() {
        while (remaining_ > 2) {
            clip();
        }
    }

private:
    struct Corner {
        Point point;
        std::uint32_t vertex = 0;
        std::size_t previous = 0;
        std::size_t next = 0;
        /// It was no ear, and stays none until a neighbour goes.
        bool tried = false;
    };

    [[nodiscard]] bool is_convex(const Corner& corner, double tolerance) const {
        const Point a = ring_[corner.previous].point;
        const Point c = ring_[corner.next].point;
        return turn(a, corner.point, c) > tolerance * distance_squared(a, c);
    }

    [[nodiscard]] bool is_ear(const Corner& corner, double tolerance) const {
        const Point a = ring_[corner.previous].point;
        const Point b = corner.point;
        const Point c = ring_[corner.next].point;
        const double beyond_cut = -tolerance * distance_squared(a, c);
        return is_convex(corner, tolerance) &&
               std::ranges::none_of(blockers_, [&](std::size_t other) {
                   // A face with a hole passes through some points twice.
                   const Point p = ring_[other].point;
                   return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                          turn(c, a, p) >= beyond_cut;
               });
    }

    void clip() {
        const Corner& ear = ring_[cursor_];
        Corner& previous = ring_[ear.previous];
        Corner& next = ring_[ear.next];
        indices_->insert(indices_->end(), {previous.vertex, ear.vertex, next.vertex});
        previous.next = ear.next;
        next.previous = ear.previous;
        previous.tried = false;
        next.tried = false;
        std::erase(blockers_, cursor_);
        cursor_ = ear.next;
        --remaining_;
    }

    std::vector<std::uint32_t>* indices_;
    std::size_t remaining_;
    std::vector<Corner> ring_;
    std::vector<std::size_t> blockers_;
    std::size_t cursor_ = 1;
};

}  // namespace

void triangulate(std::span<const float> vertices, std::span<const std::uint32_t> corners,
                 std::vector<std::uint32_t>& indices) {
    if (corners.size() == 3) {
        indices.insert(indices.end(), corners.begin(), corners.end());
        return;
    }
    Outline outline(vertices, corners, indices);
    outline.clip_ears(straight_enough);
    outline.clip_ears(0);
    outline.clip_the_rest();
}

}  // namespace isostep::formats
