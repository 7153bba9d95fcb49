// Turns contacts, which are stored in their bodies' frames, into a bundle in world axes.
#pragma once

#include "dynamics/kernels/contact_bundle.hpp"
#include "tuning.hpp"

namespace isostep::kernel {

/// Loads one side's masses, and returns the way from its origin to its centre of mass, with its
/// inverse mass.
template <class F>
inline Quad<F> load_masses(const BodyMass* masses, BundleSide<F>& side) {
    const Quad<F> center = F::gather([&](unsigned l) { return masses[side.read[l]].center; });
    side.mobility = xyz(F::gather([&](unsigned l) { return masses[side.read[l]].mobility; }));
    side.inverse_inertia =
        as_tensor(F::gather([&](unsigned l) { return masses[side.read[l]].inverse_inertia; }),
                  F::gather([&](unsigned l) { return masses[side.read[l]].inverse_inertia + 4; }));
    return center;
}

/// Duff and others, "Building an Orthonormal Basis, Revisited", 2017.
template <class F>
inline void choose_tangents(ContactBundle<F>& bundle) {
    const Vector3<F>& n = bundle.normal;
    const F one(1.0F);
    const F sign = select(n.z < F(0.0F), -one, one);
    const F a = -one / (sign + n.z);
    const F b = n.x * n.y * a;
    bundle.tangent1 = {one + sign * n.x * n.x * a, sign * b, -sign * n.x};
    bundle.tangent2 = {b, sign + n.y * n.y * a, -n.y};
}

/// Places the normal, the points and the centre, by where the bodies are expected. Returns how
/// much the two bodies together give along each axis.
template <class F>
inline Vector3<F> place_points(const SolverData& data, const ContactLane* lanes,
                               const Vector3<F>& normal, bool special, ContactBundle<F>& bundle) {
    const Quad<F> offset = F::gather([&](unsigned l) { return lanes[l].offset; });
    const Quad<F> x = F::gather([&](unsigned l) { return &lanes[l].contact->x; });
    const Quad<F> y = F::gather([&](unsigned l) { return &lanes[l].contact->y; });
    const Quad<F> z = F::gather([&](unsigned l) { return &lanes[l].contact->z; });
    const Quad<F> planes = F::gather([&](unsigned l) { return &lanes[l].contact->planes; });
    const Quad<F> impulses = F::gather([&](unsigned l) { return &lanes[l].contact->impulses; });
    const Matrix3<F> axes_b =
        to_matrix(as_rotation(F::gather([&](unsigned l) { return lanes[l].rotation_b; })));
    bundle.normal =
        rotate(as_rotation(F::gather([&](unsigned l) { return lanes[l].rotation_a; })), normal);
    choose_tangents(bundle);

    // Points that a contact lacks are stored as zero.
    const Vector3<F> center = Vector3<F>{(x.x + x.y) + (x.z + x.w), (y.x + y.y) + (y.z + y.w),
                                         (z.x + z.y) + (z.z + z.w)} *
                              inverse_or_zero(offset.w);
    const Vector3<F> from_origin_b = axes_b * center;
    const Quad<F> center_a = load_masses(data.masses, bundle.a);
    const Quad<F> center_b = load_masses(data.masses, bundle.b);
    bundle.a.arm = (from_origin_b + xyz(offset)) - xyz(center_a);
    bundle.b.arm = from_origin_b - xyz(center_b);
    bundle.both_yield = min(center_a.w, center_b.w) > F(0.0F);

    const Matrix3<F> to_b = transposed(axes_b);
    const Vector3<F> normal_in_b = to_b * bundle.normal;
    const Vector3<F> tangent1_in_b = to_b * bundle.tangent1;
    const Vector3<F> tangent2_in_b = to_b * bundle.tangent2;
    const Quad<F> from_planes =
        special ? F::gather([&](unsigned l) { return lanes[l].from_planes; }) : offset;
    const F height = dot(from_origin_b + xyz(from_planes), bundle.normal);
    const Vector3<F> opened =
        pressing_of(relative_motion(load_pair(data.shifts, bundle), bundle), bundle);
    const auto place = [&](unsigned i, const Vector3<F>& position, F plane, F impulse) {
        if (i >= bundle.point_count) {
            return;
        }
        const Vector3<F> d = position - center;
        BundlePoint<F>& point = bundle.points[i];
        point.arm1 = dot(d, tangent2_in_b);
        point.arm2 = -dot(d, tangent1_in_b);
        point.expected_gap = (height - plane) + dot(d, normal_in_b);
        point.gap = point.expected_gap + at_point(opened, point);
        point.impulse = impulse;
        point.lever = sqrt(point.arm1 * point.arm1 + point.arm2 * point.arm2);
    };
    place(0, {x.x, y.x, z.x}, planes.x, impulses.x);
    place(1, {x.y, y.y, z.y}, planes.y, impulses.y);
    place(2, {x.z, y.z, z.z}, planes.z, impulses.z);
    place(3, {x.w, y.w, z.w}, planes.w, impulses.w);

    const F least = (center_a.w + center_b.w) * F(tuning::min_locked_share);
    return max(bundle.a.mobility + bundle.b.mobility, Vector3<F>{least, least, least});
}

/// What a unit impulse along `direction` at the centre does to the relative motion there.
template <class F>
inline LaneMotion<F> response_to_push(const ContactBundle<F>& bundle, const Vector3<F>& mobility,
                                      const Vector3<F>& direction) {
    const Vector3<F> spin_a = bundle.a.inverse_inertia * cross(bundle.a.arm, direction);
    const Vector3<F> spin_b = bundle.b.inverse_inertia * cross(bundle.b.arm, direction);
    return {
        scaled(direction, mobility) + (cross(spin_a, bundle.a.arm) + cross(spin_b, bundle.b.arm)),
        spin_a + spin_b};
}

template <class F>
inline DiscMass<F> disc_mass(F response_11, F response_12, F response_22) {
    const F slide = inverse_or_zero(max(response_11, response_22) + abs(response_12));
    // Scaled to about 1 first, so that the determinant stays in range for any mass.
    const Vector3<F> k = Vector3<F>{response_11, response_12, response_22} * slide;
    const F scale = slide / max(k.x * k.z - k.y * k.y, F(1e-6F));
    return {k.z * scale, -k.y * scale, k.x * scale, slide};
}

/// Fills in the masses and responses, from the symmetric 6 x 6 response of pressing and rubbing.
template <class F>
inline void find_responses(ContactBundle<F>& bundle, const Vector3<F>& mobility, F point_count) {
    const Vector3<F>& n = bundle.normal;
    const Vector3<F>& t1 = bundle.tangent1;
    const Vector3<F>& t2 = bundle.tangent2;
    const LaneMotion<F> along_n = response_to_push(bundle, mobility, n);
    const LaneMotion<F> along_t1 = response_to_push(bundle, mobility, t1);
    const LaneMotion<F> along_t2 = response_to_push(bundle, mobility, t2);
    const Symmetric3<F> spin = rotated(bundle.a.inverse_inertia + bundle.b.inverse_inertia,
                                       transposed(Matrix3<F>{t1, t2, n}));

    const Vector3<F> by_n = pressing_of(along_n, bundle);
    bundle.response = {by_n.x, spin.xx, spin.yy, by_n.y, by_n.z, spin.xy};
    for (unsigned i = 0; i < bundle.point_count; ++i) {
        BundlePoint<F>& point = bundle.points[i];
        point.response =
            at_point(bundle.response * Vector3<F>{F(1.0F), point.arm1, point.arm2}, point);
        point.mass = select(point_count > F(static_cast<float>(i)), inverse_or_zero(point.response),
                            F(0.0F));
    }
    bundle.coupling = {rubbing_of(along_n, bundle),
                       {dot(along_t1.angular, t1), dot(along_t2.angular, t1), spin.xz},
                       {dot(along_t1.angular, t2), dot(along_t2.angular, t2), spin.yz}};

    const Vector3<F> by_t1 = rubbing_of(along_t1, bundle);
    bundle.friction_mass = disc_mass(by_t1.x, by_t1.y, dot(along_t2.linear, t2));
    bundle.twist_response1 = by_t1.z;
    bundle.twist_response2 = dot(along_t2.angular, n);
    bundle.twist_mass = inverse_or_zero(spin.zz);
}

template <class F>
inline void prepare_rolling(const ContactLane* lanes, ContactBundle<F>& bundle) {
    const Quad<F> held = F::gather([&](unsigned l) { return &lanes[l].contact->rolling_impulse; });
    bundle.rolls = any(held.w > F(0.0F));
    if (bundle.rolls) {
        bundle.rolling_mass = disc_mass(bundle.response.yy, bundle.response.yz, bundle.response.zz);
        bundle.rolling_resistance = held.w;
        bundle.rolling_impulse = {F(0.0F), dot(xyz(held), bundle.tangent1),
                                  dot(xyz(held), bundle.tangent2)};
    }
}

template <class F>
inline void prepare_conveying(const ContactLane* lanes, ContactBundle<F>& bundle) {
    const Quad<F> conveyed = F::gather([&](unsigned l) { return lanes[l].conveyed; });
    const MaskOf<F> conveys = conveyed.w > F(0.0F);
    bundle.conveys = any(conveys);
    const Vector3<F> rubbing{dot(xyz(conveyed), bundle.tangent1),
                             dot(xyz(conveyed), bundle.tangent2), F(0.0F)};
    bundle.conveyed = select(conveys, rubbing, Vector3<F>{});
}

template <class F>
[[gnu::flatten]] bool prepare_contacts(const SolverData& data, std::uint32_t index,
                                       const ContactLane* lanes) {
    ContactBundle<F>& bundle = static_cast<ContactBundle<F>*>(data.bundles)[index];
    std::uint32_t point_count = 0;
    bool special = false;
    for (unsigned l = 0; l < F::width; ++l) {
        bundle.contacts[l] = lanes[l].contact;
        bundle.a.read[l] = lanes[l].read_a;
        bundle.b.read[l] = lanes[l].read_b;
        bundle.a.write[l] = lanes[l].write_a;
        bundle.b.write[l] = lanes[l].write_b;
        const std::uint32_t count = lanes[l].contact->point_count;
        point_count = count > point_count ? count : point_count;
        special = special || lanes[l].special;
    }
    bundle.point_count = point_count;

    const Quad<F> normal = F::gather([&](unsigned l) { return &lanes[l].contact->normal; });
    const Vector3<F> mobility = place_points(data, lanes, xyz(normal), special, bundle);
    find_responses(bundle, mobility, F::gather([&](unsigned l) { return lanes[l].offset; }).w);
    prepare_rolling(lanes, bundle);
    bundle.conveys = false;
    if (special) {
        prepare_conveying(lanes, bundle);
    }

    const Quad<F> held = F::gather([&](unsigned l) { return &lanes[l].contact->friction_impulse; });
    bundle.friction = normal.w;
    bundle.friction_impulse = {dot(xyz(held), bundle.tangent1), dot(xyz(held), bundle.tangent2),
                               held.w};

    bundle.restitution = F::gather([&](unsigned l) { return &lanes[l].contact->restitution; }).x;
    bundle.bounces = any(bundle.restitution > F(0.0F));
    if (bundle.bounces) {
        for (F& gap : bundle.least_gaps) {
            gap = F(tuning::bounce_gap_m * data.metre);
        }
        bundle.first_pressing =
            pressing_of(relative_motion(load_pair(data.velocities, bundle), bundle), bundle);
    }
    return bundle.bounces;
}

}  // namespace isostep::kernel
