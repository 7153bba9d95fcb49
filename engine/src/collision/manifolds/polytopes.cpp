// Two polytopes. The cached axis is tried first, then the faces, then the edges, and each stage
// ends the test if it separates the shapes or its contact is conclusive.
#include "collision/manifolds/pairs.hpp"
#include "collision/manifolds/polytope_contact.hpp"

namespace isostep::geometry {

Manifold collide_polytopes(const PolytopeView& a, const PolytopeView& b, const Placement& b_in_a,
                           const Allowance& allowance, std::uint32_t& cache) {
    const PolytopePair pair(a, b, b_in_a);
    const Axis cached = axis_named(pair, AxisName::from_cache(cache));
    if (cached.separation > allowance.margin) {
        return apart_by(cached.separation);
    }
    AxisContact contact;
    if (cached.name.kind != AxisKind::none) {
        contact = contact_along(pair, cached, allowance);
        if (contact.conclusive) {
            return contact.manifold;
        }
    }

    // The side that gave the face last time keeps it unless the other is clearly better.
    const AxisSearch search(pair);
    const std::uint32_t side = cached.name.is_face_of(1) ? 1 : 0;
    const Axis usual = search.best_face(side, cached.separation - allowance.tolerance);
    const Axis other = search.best_face(1 - side, max(usual.separation, cached.separation));
    const Axis& face = other.separation > usual.separation + allowance.tolerance ? other : usual;
    Axis best = other.separation > usual.separation ? other : usual;
    best = cached.separation > best.separation ? cached : best;
    const auto face_is_close = [&] {
        return face.separation >= best.separation - allowance.tolerance;
    };

    if (best.separation <= allowance.margin) {
        if (face_is_close() && face.name != cached.name) {
            contact = contact_along(pair, face, allowance);
        }
        if (!contact.conclusive) {
            best = search.best_with_edges(best);
        }
    }
    cache = best.name.to_cache();
    if (best.separation <= allowance.margin && face_is_close() &&
        reaches(contact.manifold, best.separation, allowance)) {
        cache = face.name.to_cache();
        return contact.manifold;
    }
    return contact_along_best(pair, best, allowance);
}

}  // namespace isostep::geometry
