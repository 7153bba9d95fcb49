#include "dynamics/hits.hpp"

#include "collision/contact_points.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

using Closing = HitScratch::Closing;

float closing_speed(const State& state, const Closing& closing, std::uint32_t point) {
    const auto velocity = [&](Slot slot, const Vec3& arm) {
        const Body& body = state.bodies[slot];
        return body.linear_velocity + cross(body.angular_velocity, arm);
    };
    const PairLinks& links = state.contacts[closing.contact].links;
    return dot(velocity(links.body_a, closing.arms_a[point]) -
                   velocity(links.body_b, closing.arms_b[point]),
               closing.normal);
}

void examine(const State& state, std::uint32_t index, float hit_speed,
             std::vector<Closing>& found) {
    const Contact& contact = state.contacts[index];
    if (!state.reports(contact.links)) {
        return;
    }
    const PlacedContact placed = place_contact(state, contact);
    const Position center_a = world_center(state.bodies[contact.links.body_a]);
    const Position center_b = world_center(state.bodies[contact.links.body_b]);
    Closing closing{index, placed.normal, placed.points};
    bool any = false;
    for (std::uint32_t i = 0; i < contact.point_count; ++i) {
        closing.arms_a[i] = narrowed(placed.points[i] - center_a);
        closing.arms_b[i] = narrowed(placed.points[i] - center_b);
        const float speed = closing_speed(state, closing, i);
        // A point that is pressed already had its hit, and only has the last of its gap to close.
        if (speed > hit_speed && contact.impulses[i] == 0) {
            closing.speeds[i] = speed;
            closing.points[i] -= widened(placed.normal * placed.gaps[i]);
            any = true;
        }
    }
    if (any) {
        found.push_back(closing);
    }
}

/// The hit is amid the points that met, at the speed of the fastest.
void report_if_met(Simulation& simulation, const Closing& closing) {
    const State& state = simulation.state;
    const Contact& contact = state.contacts[closing.contact];
    Position sum{};
    double count = 0;
    float speed = 0;
    for (std::uint32_t i = 0; i < contact.point_count; ++i) {
        if (closing.speeds[i] > 0 &&
            (contact.impulses[i] > 0 || closing_speed(state, closing, i) < closing.speeds[i] / 2)) {
            sum += closing.points[i];
            ++count;
            speed = max(speed, closing.speeds[i]);
        }
    }
    if (count == 0) {
        return;
    }
    const Shape& a = state.shape_of(contact.links.proxy_a);
    const Shape& b = state.shape_of(contact.links.proxy_b);
    Event hit = event_between(EventKind::hit, a, b);
    hit.point = sum * (1 / count);
    hit.normal = closing.normal;
    hit.speed = speed;
    hit.tag_a = state.material_of(a, contact.material).tag;
    hit.tag_b = b.material.tag;
    simulation.events.add(in_id_order(hit));
}

}  // namespace

void note_closing_contacts(Simulation& simulation) {
    const State& state = simulation.state;
    if (!state.header.settings.contact_events && state.reporting_shape_count == 0) {
        return;
    }
    HitScratch& scratch = simulation.hits;
    const Workers& workers = simulation.workers;
    scratch.by_worker.resize(workers.count());
    scratch.top_speeds.resize(state.bodies.awake().size());
    workers.for_ranges(scratch.top_speeds.size(), 2048, [&](auto begin, auto end, auto /*worker*/) {
        for (std::uint32_t index = begin; index < end; ++index) {
            const Body& body = state.bodies.awake()[index];
            scratch.top_speeds[index] =
                length(body.linear_velocity) + length(body.angular_velocity) * body.reach;
        }
    });

    find_islands(simulation);
    const std::vector<Edge>& edges = simulation.islands.edges;
    const float hit_speed = state.header.settings.hit_speed.value_or(0);
    const auto top_speed = [&](std::uint32_t body) {
        return body == none ? 0 : scratch.top_speeds[body];
    };
    workers.for_ranges(edges.size(), 1024, [&](auto begin, auto end, auto worker) {
        for (std::uint32_t index = begin; index < end; ++index) {
            if (top_speed(edges[index].a) + top_speed(edges[index].b) > hit_speed) {
                examine(state, index, hit_speed, scratch.by_worker[worker].closing);
            }
        }
    });
}

void report_hits(Simulation& simulation) {
    for (const HitScratch::Found& found : simulation.hits.by_worker) {
        for (const Closing& closing : found.closing) {
            report_if_met(simulation, closing);
        }
    }
    clear_each(simulation.hits.by_worker, &HitScratch::Found::closing);
}

}  // namespace isostep
