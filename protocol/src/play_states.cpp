#include "isostep/play_states.hpp"

#include <cmath>

#include "isostep/wire.hpp"

namespace isostep::play {
namespace {

// How many steps make a metre, 1 in a quaternion, and a metre or a radian a second.
constexpr double position_steps = 1024;
constexpr double rotation_steps = 8192;
constexpr double velocity_steps = 64;

constexpr std::uint32_t type_bits = 3;
constexpr std::uint32_t awake_bit = 4;
constexpr std::uint32_t enabled_bit = 8;

// Where each part starts among the values.
constexpr std::size_t position_at = 0;
constexpr std::size_t rotation_at = 3;
constexpr std::size_t linear_at = 7;
constexpr std::size_t angular_at = 10;

template <class T>
void put(RoundedBody& body, std::size_t at, const Vector3<T>& vector, double steps) {
    body.values[at] = std::llround(vector.x * steps);
    body.values[at + 1] = std::llround(vector.y * steps);
    body.values[at + 2] = std::llround(vector.z * steps);
}

template <class T>
Vector3<T> get(const RoundedBody& body, std::size_t at, double steps) {
    const auto value = [&](std::size_t i) {
        return static_cast<T>(static_cast<double>(body.values[at + i]) / steps);
    };
    return {value(0), value(1), value(2)};
}

}  // namespace

RoundedBody round_body(const BodyState& body, float length_scale) {
    RoundedBody rounded{static_cast<std::uint32_t>(body.type) | (body.awake ? awake_bit : 0) |
                        (body.enabled ? enabled_bit : 0)};
    const Quat& q = body.rotation;
    put(rounded, position_at, body.position, position_steps / length_scale);
    put(rounded, rotation_at, Vec3{q.x, q.y, q.z}, rotation_steps);
    rounded.values[rotation_at + 3] = std::llround(q.w * rotation_steps);
    put(rounded, linear_at, body.linear_velocity, velocity_steps / length_scale);
    put(rounded, angular_at, body.angular_velocity, velocity_steps);
    return rounded;
}

BodyState unround_body(const RoundedBody& body, float length_scale) {
    const Position axis = get<double>(body, rotation_at, 1);
    const auto w = static_cast<double>(body.values[rotation_at + 3]);
    const double size = std::sqrt(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z + w * w);
    const Vec3 part = get<float>(body, rotation_at, size > 0 ? size : 1);
    return {.type = static_cast<BodyType>(body.flags & type_bits),
            .awake = (body.flags & awake_bit) != 0,
            .position = get<double>(body, position_at, position_steps / length_scale),
            .rotation = {part.x, part.y, part.z, size > 0 ? static_cast<float>(w / size) : 1},
            .linear_velocity = get<float>(body, linear_at, velocity_steps / length_scale),
            .angular_velocity = get<float>(body, angular_at, velocity_steps),
            .enabled = (body.flags & enabled_bit) != 0};
}

void subtract(const RoundedBody& body, const RoundedBody& base, BodyDelta& delta) {
    delta.flags = body.flags;
    delta.values.resize(RoundedBody::value_count);
    for (std::size_t i = 0; i < RoundedBody::value_count; ++i) {
        delta.values[i] = body.values[i] - base.values[i];
    }
    while (!delta.values.empty() && delta.values.back() == 0) {
        delta.values.pop_back();
    }
}

RoundedBody add(const RoundedBody& base, const BodyDelta& delta) {
    RoundedBody body{delta.flags, base.values};
    for (std::size_t i = 0; i < delta.values.size(); ++i) {
        // Unsigned, since a server's numbers are not to be trusted not to overflow.
        body.values.at(i) =
            static_cast<std::int64_t>(static_cast<std::uint64_t>(base.values.at(i)) +
                                      static_cast<std::uint64_t>(delta.values[i]));
    }
    return body;
}

std::size_t encoded_size(const BodyDelta& delta) {
    const std::size_t size = wire::encode(delta).size();
    return size + (size < 128 ? 2 : 3);
}

}  // namespace isostep::play
