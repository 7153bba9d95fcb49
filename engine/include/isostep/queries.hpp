// Questions put to a world between steps.
#pragma once

#include "isostep/body.hpp"

namespace isostep {

struct Ray {
    Position origin{};
    /// From the origin to the ray's end, m.
    Vec3 translation{};
    /// Only shapes whose category has one of these bits are hit.
    std::uint64_t mask = ~std::uint64_t{0};

    static constexpr auto fields() {
        return FieldList{field(1, "origin", &Ray::origin, allowed::position),
                         field(2, "translation", &Ray::translation, allowed::position),
                         field(3, "mask", &Ray::mask)};
    }
};

struct RayHit {
    BodyId body_id = 0;
    std::uint32_t shape = 0;
    /// The share of the translation before the hit, from 0 to 1.
    float fraction = 0;
    Position point{};
    /// Out of the shape, of unit length.
    Vec3 normal{};

    static constexpr auto fields() {
        return FieldList{field(1, "body_id", &RayHit::body_id), field(2, "shape", &RayHit::shape),
                         field(3, "fraction", &RayHit::fraction), field(4, "point", &RayHit::point),
                         field(5, "normal", &RayHit::normal)};
    }
};

/// Two shapes that overlap or are within about 2 cm of each other. `body_a` is the lower id.
struct ContactState {
    BodyId body_a = 0;
    std::uint32_t shape_a = 0;
    BodyId body_b = 0;
    std::uint32_t shape_b = 0;
    /// From A to B, of unit length.
    Vec3 normal{};
    /// The gap at the deepest point, negative for an overlap, m.
    float separation = 0;
};

}  // namespace isostep
