#pragma once

#include <cmath>
#include <cstring>

#include "math/lanes/lanes.hpp"

namespace isostep::scalar {

struct Mask {
    bool bits;

    friend Mask operator&(Mask a, Mask b) { return {a.bits && b.bits}; }
    friend bool any(Mask mask) { return mask.bits; }
};

class Lanes {
public:
    static constexpr unsigned width = 1;

    Lanes() = default;
    explicit Lanes(float all) : v_(all) {}

    friend Lanes operator+(Lanes a, Lanes b) { return Lanes(a.v_ + b.v_); }
    friend Lanes operator-(Lanes a, Lanes b) { return Lanes(a.v_ - b.v_); }
    friend Lanes operator*(Lanes a, Lanes b) { return Lanes(a.v_ * b.v_); }
    friend Lanes operator/(Lanes a, Lanes b) { return Lanes(a.v_ / b.v_); }
    friend Lanes operator-(Lanes a) { return Lanes(-a.v_); }
    friend Lanes abs(Lanes a) { return Lanes(std::fabs(a.v_)); }
    friend Lanes sqrt(Lanes a) { return Lanes(std::sqrt(a.v_)); }
    friend Mask operator<(Lanes a, Lanes b) { return {a.v_ < b.v_}; }
    friend Mask operator>(Lanes a, Lanes b) { return b < a; }
    friend Lanes select(Mask mask, Lanes a, Lanes b) { return Lanes(mask.bits ? a.v_ : b.v_); }
    friend Lanes min(Lanes a, Lanes b) { return select(a < b, a, b); }
    friend Lanes max(Lanes a, Lanes b) { return select(a > b, a, b); }

    template <class AddressOf>
    static Quad<Lanes> gather(const AddressOf& address_of) {
        Quad<Lanes> quad{};
        std::memcpy(&quad, static_cast<const void*>(address_of(0)), sizeof(quad));
        return quad;
    }

    template <class AddressOf>
    static void scatter(const AddressOf& address_of, const Quad<Lanes>& quad) {
        std::memcpy(static_cast<void*>(address_of(0)), &quad, sizeof(quad));
    }

private:
    float v_;
};

}  // namespace isostep::scalar
