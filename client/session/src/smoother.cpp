#include "isostep/session/smoother.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "isostep/math.hpp"

namespace isostep {
namespace {

/// A correction that is smaller than this, in the world's unit and in radians, is over.
constexpr double least_correction = 1e-4;

template <class T>
Position moved(const Position& from, const Vector3<T>& by, double share) {
    return {from.x + by.x * share, from.y + by.y * share, from.z + by.z * share};
}

Position difference(const Position& to, const Position& from) { return moved(to, from, -1); }

template <class T>
double size_of(const Vector3<T>& vector) {
    return std::hypot(double{vector.x}, double{vector.y}, double{vector.z});
}

Quat product(const Quat& a, const Quat& b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

Quat inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }

/// The short way round.
Quat blend(const Quat& a, const Quat& b, double share) {
    const auto of_a = static_cast<float>(1 - share);
    const auto of_b =
        static_cast<float>(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -share : share);
    const Quat q{a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                 a.w * of_a + b.w * of_b};
    const float size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {q.x / size, q.y / size, q.z / size, q.w / size};
}

bool is_negligible(const Position& offset, const Quat& turn) {
    return size_of(offset) < least_correction &&
           2 * size_of(Vec3{turn.x, turn.y, turn.z}) < least_correction;
}

}  // namespace

const BodyPose* find_pose(const std::vector<BodyPose>& poses, BodyId id) {
    const auto found = std::partition_point(poses.begin(), poses.end(),
                                            [id](const BodyPose& pose) { return pose.id < id; });
    return found != poses.end() && found->id == id ? &*found : nullptr;
}

BodyPose pose_after(const BodyState& body, Duration time) {
    const double time_s = std::chrono::duration<double>(time).count();
    const Quat turn =
        math::rotation_about(body.angular_velocity, size_of(body.angular_velocity) * time_s);
    return {body.id, moved(body.position, body.linear_velocity, time_s),
            product(turn, body.rotation)};
}

void Smoother::set_ticks(std::vector<BodyPose> previous, std::vector<BodyPose> current,
                         Time since) {
    previous_ = std::move(previous);
    current_ = std::move(current);
    since_ = since;
}

void Smoother::add_tick(std::vector<BodyPose> current, Time now, Duration period) {
    previous_ = std::exchange(current_, std::move(current));
    since_ = std::clamp(since_ + period, now - period / 2, now);
}

void Smoother::correct(const BodyPose& thought, const BodyPose& truth, double max_distance) {
    const Position jump = difference(thought.position, truth.position);
    const Quat turn = product(thought.rotation, inverse(truth.rotation));
    if (is_negligible(jump, turn)) {
        return;
    }
    Correction& correction = corrections_[truth.id];
    correction = {moved(correction.offset, jump, 1), product(correction.turn, turn)};
    if (size_of(correction.offset) > max_distance) {
        corrections_.erase(truth.id);
    }
}

void Smoother::fade(double share) {
    for (auto each = corrections_.begin(); each != corrections_.end();) {
        Correction& correction = each->second;
        correction = {moved({}, correction.offset, share), blend({}, correction.turn, share)};
        each = is_negligible(correction.offset, correction.turn) ? corrections_.erase(each)
                                                                 : std::next(each);
    }
}

BodyPose Smoother::drawn(const BodyPose& held, Time now, Duration period) const {
    const BodyPose* current = find_pose(current_, held.id);
    BodyPose pose = current ? *current : held;
    if (const BodyPose* previous = find_pose(previous_, held.id)) {
        const double share =
            std::clamp(std::chrono::duration<double>(now - since_) / period, 0.0, 1.0);
        pose.position =
            moved(previous->position, difference(pose.position, previous->position), share);
        pose.rotation = blend(previous->rotation, pose.rotation, share);
    }
    if (const auto correction = corrections_.find(held.id); correction != corrections_.end()) {
        pose.position = moved(pose.position, correction->second.offset, 1);
        pose.rotation = product(correction->second.turn, pose.rotation);
    }
    return pose;
}

}  // namespace isostep
