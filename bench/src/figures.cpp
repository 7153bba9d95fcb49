#include "figures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace isostep::bench {
namespace {

template <class T>
bool is_finite(const Vector3<T>& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

bool is_finite(const BodyState& body) {
    const Quat& q = body.rotation;
    return is_finite(body.position) && std::isfinite(q.x + q.y + q.z + q.w) &&
           is_finite(body.linear_velocity) && is_finite(body.angular_velocity);
}

Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Position center_of_mass(const World& world, const BodyState& body) {
    const Vec3 local = world.mass_properties(body.id).value_or(MassProperties{}).center_of_mass;
    const auto& [x, y, z, w] = body.rotation;
    const Vec3 once = cross({x, y, z}, local);
    const Vec3 twice = cross({x, y, z}, once);
    return {body.position.x + local.x + 2 * (w * once.x + twice.x),
            body.position.y + local.y + 2 * (w * once.y + twice.y),
            body.position.z + local.z + 2 * (w * once.z + twice.z)};
}

double mean(const std::vector<double>& values) {
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    return values.empty() ? 0 : sum / static_cast<double>(values.size());
}

std::vector<double> gaps_mm(const World& world) {
    std::vector<double> gaps;
    for (const JointState& state : world.joints()) {
        if (!std::holds_alternative<FilterJoint>(state.joint.kind)) {
            gaps.push_back(mm_per_m * std::hypot(state.offset.x, state.offset.y, state.offset.z));
        }
    }
    return gaps;
}

}  // namespace

double top_height(const std::vector<BodyState>& bodies) {
    double top = std::numeric_limits<double>::lowest();
    for (const BodyState& body : bodies) {
        if (body.type == BodyType::dynamic) {
            top = std::max(top, body.position.y);
        }
    }
    return top;
}

double largest_sideways_move(const std::vector<BodyState>& start,
                             const std::vector<BodyState>& end) {
    double largest = 0;
    for (std::size_t i = 0; i < start.size(); ++i) {
        const Position& from = start[i].position;
        const Position& to = end.at(i).position;
        largest = std::max(largest, std::hypot(to.x - from.x, to.z - from.z));
    }
    return largest;
}

Figure mean_height_m(const World& world, double min, double max) {
    std::vector<double> heights;
    for (const BodyState& body : world.bodies()) {
        if (body.type == BodyType::dynamic) {
            heights.push_back(center_of_mass(world, body).y);
        }
    }
    return {"mean_height_m", mean(heights), min, max};
}

Figure depth_mm(const World& world, double max) {
    std::vector<double> depths;
    for (const ContactState& contact : world.contacts()) {
        depths.push_back(mm_per_m * std::max(0.0F, -contact.separation));
    }
    return {"depth_mm", mean(depths), 0, max};
}

Figure mean_gap_mm(const World& world, double max) {
    return {"mean_gap_mm", mean(gaps_mm(world)), 0, max};
}

Figure worst_gap_mm(const World& world, double max) {
    double worst = 0;
    for (const double gap : gaps_mm(world)) {
        worst = std::max(worst, gap);
    }
    return {"worst_gap_mm", worst, 0, max};
}

Figure lost_bodies(const World& world, const std::function<double(double x, double z)>& ground) {
    double count = 0;
    for (const BodyState& body : world.bodies()) {
        if (body.type == BodyType::dynamic) {
            const Position center = center_of_mass(world, body);
            count += !is_finite(body) || center.y < ground(center.x, center.z) ? 1 : 0;
        }
    }
    return {"lost_bodies", count, 0, 0};
}

Figure lost_bodies(const World& world, double ground_height) {
    return lost_bodies(world, [=](double /*x*/, double /*z*/) { return ground_height; });
}

}  // namespace isostep::bench
