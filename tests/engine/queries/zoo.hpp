// Random geometry of every kind, each with plain models of it for a search by brute force.
#pragma once

#include "engine/geometry/reference.hpp"
#include "engine/geometry/samples.hpp"
#include "engine/world/fixtures.hpp"

namespace isostep::test {

using reference::Model;
using reference::Vec3d;

enum class Form : std::uint8_t {
    sphere,
    capsule,
    box,
    hull,
    cylinder,
    cone,
    compound,
    mesh,
    height_field
};
inline constexpr std::uint32_t form_count = 9;
/// Those before the surfaces.
inline constexpr std::uint32_t query_form_count = 7;

/// A convex shape, a compound's child, or a triangle.
struct Facet {
    Model model{};
    std::uint32_t child = 0;
    /// The values of `Hit::triangle` that may name it.
    std::uint32_t first_triangle = 0;
    std::uint32_t last_triangle = 0;
    std::uint32_t tag = 0;
};

struct Specimen {
    Geometry geometry{};
    std::vector<Facet> facets{};

    void place(const Vec3d& position, const Quat& rotation);
};

/// About `size` in radius. The facets have `scale` applied, which only a surface may have.
Specimen random_specimen(samples::Random& random, Form form, float size,
                         const Vec3& scale = {1, 1, 1});

/// What gives one hit.
struct Exhibit {
    BodyId body_id = 0;
    std::uint32_t shape = 0;
    std::uint32_t child = 0;
    bool is_surface = false;
    /// Seen from the zoo's centre.
    std::vector<Facet> facets{};
};

/// Two shapes of each form in a heap, on bodies that are static, asleep and awake.
struct Zoo {
    Zoo(samples::Random& random, const Position& centre_of_heap);

    /// A query of any kind, form and mode that is likely to hit something.
    [[nodiscard]] Query random_query(samples::Random& random) const;

    Position centre;
    World world;
    std::vector<Exhibit> exhibits;
};

/// Its protobuf bytes, to compare bit for bit.
std::string bits_of(const Result<QueryResult>& result);

}  // namespace isostep::test
