// Trigonometry from + - * / and sqrt alone, since the C library's differs between targets. It is
// computed in doubles, and good to a float's last place.
#pragma once

namespace isostep {

struct SinCos {
    double sin = 0;
    double cos = 1;
};

/// Of an angle in whole turns, whose size is below 2^28. Quarter turns are exact.
SinCos sin_cos_of_turns(double turns);

/// The angle of the point (x, y), from -pi to pi, in radians. It is 0 at the origin.
double angle_of(double y, double x);

}  // namespace isostep
