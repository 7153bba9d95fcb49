#pragma once

#include <immintrin.h>

#include "math/lanes/lanes.hpp"

namespace isostep::avx2 {

struct Mask {
    __m256 bits;

    friend Mask operator&(Mask a, Mask b) { return {_mm256_and_ps(a.bits, b.bits)}; }
    friend bool any(Mask mask) { return _mm256_movemask_ps(mask.bits) != 0; }
};

class Lanes {
public:
    static constexpr unsigned width = 8;

    Lanes() = default;
    explicit Lanes(float all) : v_(_mm256_set1_ps(all)) {}

    friend Lanes operator+(Lanes a, Lanes b) { return Lanes(_mm256_add_ps(a.v_, b.v_)); }
    friend Lanes operator-(Lanes a, Lanes b) { return Lanes(_mm256_sub_ps(a.v_, b.v_)); }
    friend Lanes operator*(Lanes a, Lanes b) { return Lanes(_mm256_mul_ps(a.v_, b.v_)); }
    friend Lanes operator/(Lanes a, Lanes b) { return Lanes(_mm256_div_ps(a.v_, b.v_)); }
    friend Lanes operator-(Lanes a) { return Lanes(_mm256_xor_ps(a.v_, _mm256_set1_ps(-0.0F))); }
    friend Lanes abs(Lanes a) { return Lanes(_mm256_andnot_ps(_mm256_set1_ps(-0.0F), a.v_)); }
    friend Lanes sqrt(Lanes a) { return Lanes(_mm256_sqrt_ps(a.v_)); }
    friend Mask operator<(Lanes a, Lanes b) { return {_mm256_cmp_ps(a.v_, b.v_, _CMP_LT_OQ)}; }
    friend Mask operator>(Lanes a, Lanes b) { return b < a; }
    friend Lanes select(Mask mask, Lanes a, Lanes b) {
        return Lanes(_mm256_blendv_ps(b.v_, a.v_, mask.bits));
    }
    // These instructions are exactly `a < b ? a : b` and `a > b ? a : b`.
    friend Lanes min(Lanes a, Lanes b) { return Lanes(_mm256_min_ps(a.v_, b.v_)); }
    friend Lanes max(Lanes a, Lanes b) { return Lanes(_mm256_max_ps(a.v_, b.v_)); }

    template <class AddressOf>
    static Quad<Lanes> gather(const AddressOf& address_of) {
        const auto at = [&](unsigned lane) {
            return reinterpret_cast<const float*>(address_of(lane));
        };
        const auto rows = [&](unsigned lane) { return _mm256_loadu2_m128(at(lane + 4), at(lane)); };
        return transposed(rows(0), rows(1), rows(2), rows(3));
    }

    template <class AddressOf>
    static void scatter(const AddressOf& address_of, const Quad<Lanes>& quad) {
        const auto at = [&](unsigned lane) { return reinterpret_cast<float*>(address_of(lane)); };
        const Quad<Lanes> rows = transposed(quad.x.v_, quad.y.v_, quad.z.v_, quad.w.v_);
        _mm256_storeu2_m128(at(4), at(0), rows.x.v_);
        _mm256_storeu2_m128(at(5), at(1), rows.y.v_);
        _mm256_storeu2_m128(at(6), at(2), rows.z.v_);
        _mm256_storeu2_m128(at(7), at(3), rows.w.v_);
    }

private:
    explicit Lanes(__m256 v) : v_(v) {}

    /// Each half on its own.
    static Quad<Lanes> transposed(__m256 a, __m256 b, __m256 c, __m256 d) {
        const __m256 ab_low = _mm256_unpacklo_ps(a, b);
        const __m256 ab_high = _mm256_unpackhi_ps(a, b);
        const __m256 cd_low = _mm256_unpacklo_ps(c, d);
        const __m256 cd_high = _mm256_unpackhi_ps(c, d);
        return {Lanes(_mm256_shuffle_ps(ab_low, cd_low, 0x44)),
                Lanes(_mm256_shuffle_ps(ab_low, cd_low, 0xEE)),
                Lanes(_mm256_shuffle_ps(ab_high, cd_high, 0x44)),
                Lanes(_mm256_shuffle_ps(ab_high, cd_high, 0xEE))};
    }

    __m256 v_;
};

}  // namespace isostep::avx2
