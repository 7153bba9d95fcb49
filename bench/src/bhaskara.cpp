#include "bhaskara.hpp"

#include <cmath>

namespace isostep::bench {
namespace {

double sine(double degrees) {
    // The remainder is exact, so every target agrees on it.
    const double x = std::remainder(degrees, 360);
    const double arch = x * (180 - std::abs(x));
    return 4 * arch / (40'500 - std::abs(arch));
}

}  // namespace

Turn bhaskara(double degrees) {
    const double cos = sine(degrees + 90);
    const double sin = sine(degrees);
    const double length = std::sqrt(cos * cos + sin * sin);
    return {cos / length, sin / length};
}

}  // namespace isostep::bench
