// A polytope of the set's points grows, always at the face with the least offset, until that face
// is one of the set's own. It need not hold the origin to begin with: a face that the origin is
// outside has a negative offset, and so goes first.
#include "queries/penetration.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "geometry/inline_vector.hpp"

namespace isostep::queries {
namespace {

using geometry::InlineVector;
using geometry::Vec3d;
using Support = FunctionRef<Vec3d(const Vec3d&)>;

constexpr std::size_t max_points = 96;
constexpr std::size_t max_faces = 2 * max_points - 4;
/// A height below this share of the set's size is rounding.
constexpr double flatness = 1e-13;

Vec3d across(const Vec3d& line) {
    return cross(line, abs(line.x) < abs(line.y) ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
}

class Expansion {
public:
    explicit Expansion(Support support) : support_(support) {}

    [[nodiscard]] const SupportPlane& best() const { return best_; }

    /// Makes a tetrahedron. Returns false if the set is flat, which leaves its plane as the best.
    bool start(const Vec3d& guess) {
        points_.push_back(probe(normalized(guess)));
        if (!add_farthest_along(guess) || !add_farthest_along(across(points_[1] - points_[0]))) {
            return false;
        }
        const Vec3d normal = cross(points_[1] - points_[0], points_[2] - points_[0]);
        if (!add_farthest_along(normal)) {
            return false;
        }
        if (dot(normal, points_[3] - points_[0]) > 0) {
            std::swap(points_[0], points_[1]);
        }
        return add_face(0, 1, 2) && add_face(1, 0, 3) && add_face(2, 1, 3) && add_face(0, 2, 3);
    }

    /// Returns false once there is no more to find, or no room for it.
    bool grow() {
        SupportPlane nearest = faces_[0].plane;
        for (const Face& face : std::as_const(faces_)) {
            nearest = face.plane.offset < nearest.offset ? face.plane : nearest;
        }
        const Vec3d point = probe(nearest.normal);
        if (!is_beyond(nearest, point) || points_.full()) {
            return false;
        }
        points_.push_back(point);
        return cover(static_cast<std::uint8_t>(points_.size() - 1));
    }

private:
    struct Face {
        /// Anticlockwise, seen from outside.
        std::array<std::uint8_t, 3> corners;
        SupportPlane plane;
    };
    using Side = std::array<std::uint8_t, 2>;

    Vec3d probe(const Vec3d& normal) {
        const Vec3d point = support_(normal);
        if (const double offset = dot(point, normal); offset < best_.offset) {
            best_ = {normal, offset};
        }
        noise_ = max(noise_, flatness * length(point));
        return point;
    }

    [[nodiscard]] bool is_beyond(const SupportPlane& plane, const Vec3d& point) const {
        return dot(plane.normal, point) - plane.offset > noise_;
    }

    /// Either way along a line, from the first point.
    bool add_farthest_along(const Vec3d& line) {
        if (length_squared(line) == 0) {
            return false;
        }
        const Vec3d normal = normalized(line);
        const Vec3d ahead = probe(normal);
        const Vec3d behind = probe(-normal);
        const double rise = dot(ahead - points_[0], normal);
        const double fall = dot(points_[0] - behind, normal);
        points_.push_back(rise > fall ? ahead : behind);
        return max(rise, fall) > noise_;
    }

    bool add_face(std::uint8_t a, std::uint8_t b, std::uint8_t c) {
        const Vec3d area = cross(points_[b] - points_[a], points_[c] - points_[a]);
        if (faces_.full() || length_squared(area) == 0) {
            return false;
        }
        const Vec3d normal = normalized(area);
        faces_.push_back({{a, b, c}, {normal, dot(normal, points_[a])}});
        return true;
    }

    /// Replaces the faces that a point sees by a cone from it to their rim.
    bool cover(std::uint8_t apex) {
        InlineVector<Side, 3 * max_faces> sides;
        InlineVector<Face, max_faces> unseen;
        for (const Face& face : std::as_const(faces_)) {
            if (is_beyond(face.plane, points_[apex])) {
                const auto [a, b, c] = face.corners;
                for (const Side& side : {Side{a, b}, Side{b, c}, Side{c, a}}) {
                    sides.push_back(side);
                }
            } else {
                unseen.push_back(face);
            }
        }
        faces_.clear();
        for (const Face& face : std::as_const(unseen)) {
            faces_.push_back(face);
        }
        for (const Side& side : std::as_const(sides)) {
            const auto reverses = [&](const Side& other) {
                return other[0] == side[1] && other[1] == side[0];
            };
            if (std::none_of(std::as_const(sides).begin(), sides.end(), reverses) &&
                !add_face(side[0], side[1], apex)) {
                return false;
            }
        }
        return !faces_.empty();
    }

    Support support_;
    SupportPlane best_{{0, 1, 0}, std::numeric_limits<double>::infinity()};
    double noise_ = 0;
    InlineVector<Vec3d, max_points> points_;
    InlineVector<Face, max_faces> faces_;
};

}  // namespace

SupportPlane nearest_support_plane(Support support, const Vec3d& guess) {
    Expansion expansion(support);
    for (bool growing = expansion.start(guess); growing;) {
        growing = expansion.grow();
    }
    return expansion.best();
}

}  // namespace isostep::queries
