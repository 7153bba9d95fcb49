#include "assets/asset.hpp"
#include "geometry/polytope.hpp"
#include "geometry/surface/walk.hpp"
#include "isostep/inventory.hpp"
#include "isostep/wire.hpp"
#include "tasks/float_environment.hpp"

namespace isostep {
namespace {

/// None of them may have padding.
template <class... Values>
Hash checksum_of(const Values&... values) {
    std::array<char, (sizeof(Values) + ...)> bytes{};
    char* next = bytes.data();
    ((std::memcpy(next, &values, sizeof(values)), next += sizeof(values)), ...);
    return checksum({bytes.data(), bytes.size()});
}

Hash digest_of(const Polytope& hull) {
    const geometry::PolytopeView& view = hull.view();
    Hash sum = checksum_of(hull.solid(), view.centre, view.inner_radius);
    for (std::uint32_t i = 0; i < view.vertex_count(); ++i) {
        sum += checksum_of(i, view.vertex(i));
    }
    for (std::uint32_t i = 0; i < view.face_count(); ++i) {
        sum += checksum_of(i, view.plane(i));
    }
    for (std::uint32_t i = 0; i < view.edges.size(); ++i) {
        sum += checksum_of(i, view.edges[i]);
    }
    return sum;
}

Hash digest_of(const Surface& surface) {
    Hash sum = 0;
    geometry::walk(
        surface,
        [](const geometry::Branches& branches, geometry::Pending& pending) {
            for (const std::uint32_t link : branches.links) {
                pending.push_back_if(link != geometry::no_link, link);
            }
        },
        [&](const geometry::Facet& facet) {
            sum += checksum_of(facet.corners, facet.index, facet.material, facet.bend);
        });
    return sum;
}

}  // namespace

// A compound's children are shapes, and so are state already.
Hash cooked_digest(const Asset& asset) {
    const FloatEnvironment environment;
    Hash sum = (asset.polytope ? digest_of(*asset.polytope) : 0) +
               (asset.surface ? digest_of(*asset.surface) : 0);
    for (std::uint32_t i = 0; i < asset.materials.size(); ++i) {
        sum += checksum_of(i, checksum(wire::encode(asset.materials[i])));
    }
    return sum;
}

}  // namespace isostep
