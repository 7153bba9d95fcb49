#pragma once

#include <emmintrin.h>

#include "math/lanes/lanes.hpp"

namespace isostep::sse2 {

struct Mask {
    __m128 bits;

    friend Mask operator&(Mask a, Mask b) { return {_mm_and_ps(a.bits, b.bits)}; }
    friend bool any(Mask mask) { return _mm_movemask_ps(mask.bits) != 0; }
};

class Lanes {
public:
    static constexpr unsigned width = 4;

    Lanes() = default;
    explicit Lanes(float all) : v_(_mm_set1_ps(all)) {}

    friend Lanes operator+(Lanes a, Lanes b) { return Lanes(_mm_add_ps(a.v_, b.v_)); }
    friend Lanes operator-(Lanes a, Lanes b) { return Lanes(_mm_sub_ps(a.v_, b.v_)); }
    friend Lanes operator*(Lanes a, Lanes b) { return Lanes(_mm_mul_ps(a.v_, b.v_)); }
    friend Lanes operator/(Lanes a, Lanes b) { return Lanes(_mm_div_ps(a.v_, b.v_)); }
    friend Lanes operator-(Lanes a) { return Lanes(_mm_xor_ps(a.v_, _mm_set1_ps(-0.0F))); }
    friend Lanes abs(Lanes a) { return Lanes(_mm_andnot_ps(_mm_set1_ps(-0.0F), a.v_)); }
    friend Lanes sqrt(Lanes a) { return Lanes(_mm_sqrt_ps(a.v_)); }
    friend Mask operator<(Lanes a, Lanes b) { return {_mm_cmplt_ps(a.v_, b.v_)}; }
    friend Mask operator>(Lanes a, Lanes b) { return b < a; }
    friend Lanes select(Mask mask, Lanes a, Lanes b) {
        return Lanes(_mm_or_ps(_mm_and_ps(mask.bits, a.v_), _mm_andnot_ps(mask.bits, b.v_)));
    }
    // These instructions are exactly `a < b ? a : b` and `a > b ? a : b`.
    friend Lanes min(Lanes a, Lanes b) { return Lanes(_mm_min_ps(a.v_, b.v_)); }
    friend Lanes max(Lanes a, Lanes b) { return Lanes(_mm_max_ps(a.v_, b.v_)); }

    template <class AddressOf>
    static Quad<Lanes> gather(const AddressOf& address_of) {
        const auto row = [&](unsigned lane) {
            return _mm_loadu_ps(reinterpret_cast<const float*>(address_of(lane)));
        };
        return transposed(row(0), row(1), row(2), row(3));
    }

    template <class AddressOf>
    static void scatter(const AddressOf& address_of, const Quad<Lanes>& quad) {
        const auto store = [&](unsigned lane, Lanes row) {
            _mm_storeu_ps(reinterpret_cast<float*>(address_of(lane)), row.v_);
        };
        const Quad<Lanes> rows = transposed(quad.x.v_, quad.y.v_, quad.z.v_, quad.w.v_);
        store(0, rows.x);
        store(1, rows.y);
        store(2, rows.z);
        store(3, rows.w);
    }

private:
    explicit Lanes(__m128 v) : v_(v) {}

    static Quad<Lanes> transposed(__m128 a, __m128 b, __m128 c, __m128 d) {
        const __m128 ab_low = _mm_unpacklo_ps(a, b);
        const __m128 ab_high = _mm_unpackhi_ps(a, b);
        const __m128 cd_low = _mm_unpacklo_ps(c, d);
        const __m128 cd_high = _mm_unpackhi_ps(c, d);
        return {Lanes(_mm_shuffle_ps(ab_low, cd_low, 0x44)),
                Lanes(_mm_shuffle_ps(ab_low, cd_low, 0xEE)),
                Lanes(_mm_shuffle_ps(ab_high, cd_high, 0x44)),
                Lanes(_mm_shuffle_ps(ab_high, cd_high, 0xEE))};
    }

    __m128 v_;
};

}  // namespace isostep::sse2
