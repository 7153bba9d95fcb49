#include "state/field_check.hpp"

#include <array>
#include <cmath>
#include <cstdio>

#include "math/rotation.hpp"

namespace isostep {
namespace {

std::string text_of(double value) {
    std::array<char, 32> text{};
    const bool whole = abs(value) < 1e11 && value == std::floor(value);
    std::snprintf(text.data(), text.size(), whole ? "%.0f" : "%.7g", value);
    // A message can be part of a tick's result, so the caller's locale must not show in it.
    for (char& c : text) {
        c = c == ',' ? '.' : c;
    }
    return text.data();
}

/// The well-formed sequences of the Unicode Standard, table 3-7.
bool is_utf8(std::string_view text) {
    for (std::size_t i = 0; i < text.size();) {
        const auto lead = static_cast<unsigned char>(text[i++]);
        if (lead < 0x80) {
            continue;
        }
        const std::size_t more =
            1 + static_cast<std::size_t>(lead >= 0xE0) + static_cast<std::size_t>(lead >= 0xF0);
        if (lead < 0xC2 || lead > 0xF4 || more > text.size() - i) {
            return false;
        }
        std::uint32_t code = lead & (0x3FU >> more);
        for (const char c : text.substr(i, more)) {
            const auto byte = static_cast<unsigned char>(c);
            if ((byte & 0xC0U) != 0x80) {
                return false;
            }
            code = (code << 6U) | (byte & 0x3FU);
        }
        constexpr std::array<std::uint32_t, 4> least{0, 0x80, 0x800, 0x10000};
        if (code < least[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
            return false;
        }
        i += more;
    }
    return true;
}

}  // namespace

Status number_not_allowed(double value, const Allowed& allowed) {
    if (!std::isfinite(value)) {
        return {Code::invalid_argument, "",
                std::string("must be a finite number, not ") +
                    (std::isnan(value) ? "NaN" : "infinity")};
    }
    const std::string bound = value < allowed.min ? "at least " + text_of(allowed.min)
                                                  : "at most " + text_of(allowed.max);
    return {Code::invalid_argument, "", "must be " + bound + ", not " + text_of(value)};
}

Status check_size(std::size_t size, const Allowed& allowed, const char* unit) {
    if (size <= allowed.max_size) {
        return {};
    }
    return {Code::invalid_argument, "",
            "has " + std::to_string(size) + " " + unit + ", and the limit is " +
                std::to_string(allowed.max_size)};
}

Status check_string(std::string_view text, const Allowed& allowed) {
    if (!allowed.binary && !is_utf8(text)) {
        return {Code::invalid_argument, "", "must be UTF-8 text"};
    }
    return check_size(text.size(), allowed, "bytes");
}

Status check_text(std::string_view text, std::size_t max_bytes) {
    return check_string(text, up_to(max_bytes));
}

Status check_rotation(const Quat& rotation) {
    if (rotation.x == 0 && rotation.y == 0 && rotation.z == 0 && rotation.w == 0) {
        return {Code::invalid_argument, "",
                "must not be a zero quaternion; for no rotation, set w to 1"};
    }
    return {};
}

Status first_failure(std::initializer_list<Status> statuses) {
    for (const Status& status : statuses) {
        if (!status.ok()) {
            return status;
        }
    }
    return {};
}

Quat unit_rotation(const Quat& rotation) {
    const Quaternion<double> wide{rotation.x, rotation.y, rotation.z, rotation.w};
    // A rotation that was read from a world goes back in with the same bits.
    if (abs(dot(wide, wide) - 1) < 5e-7) {
        return rotation;
    }
    const Quaternion<double> unit = normalized(wide);
    const Vec3 axis = narrowed(vector_part(unit));
    return {axis.x, axis.y, axis.z, static_cast<float>(unit.w)};
}

}  // namespace isostep
