// Four lanes, which the compiler makes into SSE2, NEON or WebAssembly's SIMD128. Every processor of
// a target has them, so code outside the kernels may use them too.
#pragma once

#include <cstdint>
#include <cstring>

#include "math/column.hpp"
#include "math/lanes/lanes.hpp"

namespace isostep::four {

struct Mask {
    ColumnMask slots;

    friend Mask operator&(Mask a, Mask b) { return {a.slots & b.slots}; }
    friend bool any(Mask mask) { return bits_of(mask.slots) != 0; }
};

class Lanes {
public:
    static constexpr unsigned width = block_size;

    Lanes() = default;
    explicit Lanes(float all) : v_(column_of(all)) {}

    friend Lanes operator+(Lanes a, Lanes b) { return Lanes(a.v_ + b.v_); }
    friend Lanes operator-(Lanes a, Lanes b) { return Lanes(a.v_ - b.v_); }
    friend Lanes operator*(Lanes a, Lanes b) { return Lanes(a.v_ * b.v_); }
    friend Lanes operator/(Lanes a, Lanes b) { return Lanes(a.v_ / b.v_); }
    friend Lanes operator-(Lanes a) { return Lanes(-a.v_); }
    friend Lanes abs(Lanes a) { return Lanes(isostep::abs(a.v_)); }
    friend Lanes sqrt(Lanes a) { return Lanes(isostep::sqrt(a.v_)); }
    friend Mask operator<(Lanes a, Lanes b) { return {a.v_ < b.v_}; }
    friend Mask operator>(Lanes a, Lanes b) { return b < a; }
    friend Lanes select(Mask mask, Lanes a, Lanes b) {
        return Lanes(reinterpret_cast<Column>((mask.slots & reinterpret_cast<ColumnMask>(a.v_)) |
                                              (~mask.slots & reinterpret_cast<ColumnMask>(b.v_))));
    }
    friend Lanes min(Lanes a, Lanes b) { return Lanes(isostep::min(a.v_, b.v_)); }
    friend Lanes max(Lanes a, Lanes b) { return Lanes(isostep::max(a.v_, b.v_)); }

    template <class AddressOf>
    static Quad<Lanes> gather(const AddressOf& address_of) {
        const auto row = [&](unsigned lane) { return column_at(address_of(lane)); };
        return transposed(row(0), row(1), row(2), row(3));
    }

    template <class AddressOf>
    static void scatter(const AddressOf& address_of, const Quad<Lanes>& quad) {
        const auto store = [&](unsigned lane, Lanes row) {
            std::memcpy(static_cast<void*>(address_of(lane)), &row.v_, sizeof(Column));
        };
        const Quad<Lanes> rows = transposed(quad.x.v_, quad.y.v_, quad.z.v_, quad.w.v_);
        store(0, rows.x);
        store(1, rows.y);
        store(2, rows.z);
        store(3, rows.w);
    }

private:
    explicit Lanes(Column v) : v_(v) {}

    static Quad<Lanes> transposed(Column a, Column b, Column c, Column d) {
        const Column ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
        const Column ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
        const Column cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
        const Column cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
        return {Lanes(__builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5)),
                Lanes(__builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7)),
                Lanes(__builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5)),
                Lanes(__builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7))};
    }

    Column v_;
};

/// Calls `work(index_of)` for each four of the indices from `begin` to `end`. `index_of(lane)` is
/// one of them, and the lanes that are left over repeat the last.
template <class Work>
inline void for_each_block(std::uint32_t begin, std::uint32_t end, const Work& work) {
    for (std::uint32_t first = begin; first < end; first += Lanes::width) {
        work([first, end](unsigned lane) { return first + lane < end ? first + lane : end - 1; });
    }
}

}  // namespace isostep::four
