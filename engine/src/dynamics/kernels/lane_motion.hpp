// Moves bodies' records between memory and lanes.
#pragma once

#include "dynamics/kernels/kernels.hpp"
#include "math/lanes/quads.hpp"
#include "tasks/prefetch.hpp"

namespace isostep::kernel {

template <class F>
struct LaneMotion {
    Vector3<F> linear;
    Vector3<F> angular;
};

/// 1 / x, or 0 unless x is positive.
template <class F>
inline F inverse_or_zero(F x) {
    return select(x > F(1e-36F), F(1.0F) / x, F(0.0F));
}

/// `v`, cut to the length `limit`. It turns NaN and infinity to zero, so neither can enter the
/// state.
template <class F>
inline Vector3<F> capped(const Vector3<F>& v, F limit) {
    const F size = length(v);
    const F scale = select(size > limit, limit / size, F(1.0F));
    return select(size < F(1e19F), v * scale, Vector3<F>{});
}

template <class F>
inline Vector3<F> clamped(const Vector3<F>& v, F limit) {
    const Vector3<F> bound{limit, limit, limit};
    return min(max(v, -bound), bound);
}

template <class F, class IndexOf>
inline LaneMotion<F> load_motion(const Motion* motions, const IndexOf& index_of) {
    return {xyz(F::gather([&](unsigned lane) { return motions[index_of(lane)].linear; })),
            xyz(F::gather([&](unsigned lane) { return motions[index_of(lane)].angular; }))};
}

template <class F, class IndexOf>
inline void store_motion(Motion* motions, const IndexOf& index_of, const LaneMotion<F>& motion) {
    F::scatter([&](unsigned lane) { return motions[index_of(lane)].linear; },
               quad(motion.linear, F(0.0F)));
    F::scatter([&](unsigned lane) { return motions[index_of(lane)].angular; },
               quad(motion.angular, F(0.0F)));
}

/// Asks for the first `bytes` of a later bundle. A large island's bundles do not fit in a core's
/// cache, and a pass reads each one's members in no order that the processor could follow.
template <class F, template <class> class Bundle>
inline void fetch_ahead(const SolverData& data, const Bundle<F>& bundle, std::size_t bytes) {
    if (data.streams) {
        const char* const later = reinterpret_cast<const char*>(&bundle + bundles_ahead);
#pragma GCC unroll 4
        for (std::size_t offset = 0; offset < bytes; offset += cache_line_bytes) {
            __builtin_prefetch(later + offset, 0, 2);
        }
    }
}

/// The bodies of a bundle's contacts or joints: their velocities, or their shifts.
template <class F>
struct BodyPair {
    LaneMotion<F> a;
    LaneMotion<F> b;
};

template <class F, template <class> class Bundle>
inline BodyPair<F> load_pair(const Motion* motions, const Bundle<F>& bundle) {
    return {load_motion<F>(motions, [&](unsigned lane) { return bundle.a.read[lane]; }),
            load_motion<F>(motions, [&](unsigned lane) { return bundle.b.read[lane]; })};
}

/// B's motion less A's, at the ends of their arms.
template <class F, template <class> class Bundle>
inline LaneMotion<F> relative_motion(const BodyPair<F>& pair, const Bundle<F>& bundle) {
    return {(pair.b.linear + cross(pair.b.angular, bundle.b.arm)) -
                (pair.a.linear + cross(pair.a.angular, bundle.a.arm)),
            pair.b.angular - pair.a.angular};
}

}  // namespace isostep::kernel
