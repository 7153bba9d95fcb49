#include "collision/collide_surface.hpp"
#include "geometry/surface_cooking.hpp"

namespace isostep {

Result<CookedSurface> cook_surface(const Mesh&) { return Status{Code::internal, "", "to come"}; }
Result<CookedSurface> cook_surface(const HeightField&) {
    return Status{Code::internal, "", "to come"};
}
void traverse(const ScaledSurface&, FunctionRef<bool(const WorldBox&)>,
              FunctionRef<void(const Triangle&)>) {}
void for_each_triangle(const ScaledSurface&, const WorldBox&, FunctionRef<void(const Triangle&)>) {}
std::optional<TriangleHit> cast_ray(const ScaledSurface&, const Position&, const Position&) {
    return std::nullopt;
}
SurfaceManifolds collide_surface(const SurfaceTest&) { return {}; }

}  // namespace isostep
