#pragma once

#include <arm_neon.h>

#include "math/lanes/lanes.hpp"

namespace isostep::neon {

struct Mask {
    uint32x4_t bits;

    friend Mask operator&(Mask a, Mask b) { return {vandq_u32(a.bits, b.bits)}; }
    friend bool any(Mask mask) { return vmaxvq_u32(mask.bits) != 0; }
};

class Lanes {
public:
    static constexpr unsigned width = 4;

    Lanes() = default;
    explicit Lanes(float all) : v_(vdupq_n_f32(all)) {}

    friend Lanes operator+(Lanes a, Lanes b) { return Lanes(vaddq_f32(a.v_, b.v_)); }
    friend Lanes operator-(Lanes a, Lanes b) { return Lanes(vsubq_f32(a.v_, b.v_)); }
    friend Lanes operator*(Lanes a, Lanes b) { return Lanes(vmulq_f32(a.v_, b.v_)); }
    friend Lanes operator/(Lanes a, Lanes b) { return Lanes(vdivq_f32(a.v_, b.v_)); }
    friend Lanes operator-(Lanes a) { return Lanes(vnegq_f32(a.v_)); }
    friend Lanes abs(Lanes a) { return Lanes(vabsq_f32(a.v_)); }
    friend Lanes sqrt(Lanes a) { return Lanes(vsqrtq_f32(a.v_)); }
    friend Mask operator<(Lanes a, Lanes b) { return {vcltq_f32(a.v_, b.v_)}; }
    friend Mask operator>(Lanes a, Lanes b) { return b < a; }
    friend Lanes select(Mask mask, Lanes a, Lanes b) {
        return Lanes(vbslq_f32(mask.bits, a.v_, b.v_));
    }
    // NEON's own minimum and maximum treat signed zero and NaN differently.
    friend Lanes min(Lanes a, Lanes b) { return select(a < b, a, b); }
    friend Lanes max(Lanes a, Lanes b) { return select(a > b, a, b); }

    template <class AddressOf>
    static Quad<Lanes> gather(const AddressOf& address_of) {
        const auto row = [&](unsigned lane) {
            return vld1q_f32(reinterpret_cast<const float*>(address_of(lane)));
        };
        return transposed(row(0), row(1), row(2), row(3));
    }

    template <class AddressOf>
    static void scatter(const AddressOf& address_of, const Quad<Lanes>& quad) {
        const auto store = [&](unsigned lane, Lanes row) {
            vst1q_f32(reinterpret_cast<float*>(address_of(lane)), row.v_);
        };
        const Quad<Lanes> rows = transposed(quad.x.v_, quad.y.v_, quad.z.v_, quad.w.v_);
        store(0, rows.x);
        store(1, rows.y);
        store(2, rows.z);
        store(3, rows.w);
    }

private:
    explicit Lanes(float32x4_t v) : v_(v) {}

    static Quad<Lanes> transposed(float32x4_t a, float32x4_t b, float32x4_t c, float32x4_t d) {
        const float32x4x2_t ac = vzipq_f32(a, c);
        const float32x4x2_t bd = vzipq_f32(b, d);
        const float32x4x2_t low = vzipq_f32(ac.val[0], bd.val[0]);
        const float32x4x2_t high = vzipq_f32(ac.val[1], bd.val[1]);
        return {Lanes(low.val[0]), Lanes(low.val[1]), Lanes(high.val[0]), Lanes(high.val[1])};
    }

    float32x4_t v_;
};

}  // namespace isostep::neon
