#include "figures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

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

double mean_depth(const std::vector<ContactState>& contacts) {
    double sum = 0;
    for (const ContactState& contact : contacts) {
        sum += std::max(0.0F, -contact.separation);
    }
    return contacts.empty() ? 0 : sum / static_cast<double>(contacts.size());
}

double lost_body_count(const std::vector<BodyState>& bodies, double ground_height) {
    const auto is_lost = [&](const BodyState& body) {
        return body.type == BodyType::dynamic &&
               (!is_finite(body) || body.position.y < ground_height);
    };
    return static_cast<double>(std::count_if(bodies.begin(), bodies.end(), is_lost));
}

}  // namespace isostep::bench
