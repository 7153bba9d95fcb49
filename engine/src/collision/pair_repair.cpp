#include "collision/pair_repair.hpp"

#include <algorithm>

#include "collision/proxies.hpp"
#include "dynamics/contact_graph.hpp"
#include "simulation.hpp"

namespace isostep {
namespace {

using Mark = Disturbed::Mark;

Mark mark_of(const Disturbed& disturbed, const PairLinks& links) {
    return std::max(disturbed.mark_of(links.body_a), disturbed.mark_of(links.body_b));
}

/// Returns whether the pair stays.
bool review(const State& state, Disturbed& disturbed, PairRecord& pair, PairLinks& links) {
    if (!boxes_overlap(state, links) || !pair_between(state, links.proxy_a, links.proxy_b)) {
        return false;
    }
    links = links_between(state, links.proxy_a, links.proxy_b);
    pair.slack = 0;
    disturbed.kept.push_back(key_of(pair));
    return true;
}

/// Which colours a contact may have depends on which of its bodies are dynamic.
void recolor_retyped(Simulation& simulation) {
    std::vector<Contact*> affected;
    for (Contact& contact : simulation.state.contacts) {
        if (mark_of(simulation.disturbed, contact.links) == Mark::retyped) {
            release_color(simulation.state, contact);
            affected.push_back(&contact);
        }
    }
    std::sort(affected.begin(), affected.end(),
              [](const Contact* a, const Contact* b) { return key_of(*a) < key_of(*b); });
    for (Contact* contact : affected) {
        contact->color = free_color(simulation.state, contact->links);
        claim_color(simulation.state, *contact);
    }
}

/// Returns the indices of the pairs or contacts that must go.
template <class Entity>
std::vector<std::uint32_t>& review_each(Simulation& simulation, std::vector<Entity>& entities) {
    std::vector<std::uint32_t>& indices =
        simulation.picker.select(simulation.workers, entities.size(), [&](std::uint32_t index) {
            return mark_of(simulation.disturbed, entities[index].links) != Mark::calm;
        });
    std::erase_if(indices, [&](std::uint32_t index) {
        return review(simulation.state, simulation.disturbed, record_of(entities[index]),
                      entities[index].links);
    });
    return indices;
}

void review_all(Simulation& simulation) {
    State& state = simulation.state;
    simulation.removal.remove(state.pairs, review_each(simulation, state.pairs),
                              simulation.workers);
    remove_contacts(simulation, review_each(simulation, state.contacts));
}

void add_missing(State& state, const Disturbed& disturbed, Slot body, Slot proxy) {
    if (state.has_too_many_pairs() || state.proxies[proxy].leaf == none) {
        return;
    }
    const bool awake = state.bodies.is_awake(body);
    const auto consider = [&](Slot other) {
        const Slot other_body = state.proxies[other].body;
        // Of two disturbed bodies, one adds the pair.
        if (disturbed.mark_of(other_body) != Mark::calm && other_body <= body) {
            return;
        }
        const auto pair = pair_between(state, proxy, other);
        if (pair &&
            !std::binary_search(disturbed.kept.begin(), disturbed.kept.end(), key_of(*pair))) {
            state.pairs.push_back(*pair);
        }
    };
    for_each_overlap(state, state.awake_tree, state.proxies[proxy].box, consider);
    if (awake) {
        for_each_overlap(state, state.resting_tree, state.proxies[proxy].box, consider);
    }
}

}  // namespace

void Disturbed::add(Slot body, Mark mark) {
    if (body >= marks_.size()) {
        marks_.resize(body + 1, Mark::calm);
    }
    if (marks_[body] == Mark::calm) {
        bodies_.push_back(body);
    }
    marks_[body] = std::max(marks_[body], mark);
}

void Disturbed::clear() {
    for (const Slot body : bodies_) {
        marks_[body] = Mark::calm;
    }
    bodies_.clear();
    kept.clear();
}

bool repair_pairs(Simulation& simulation) {
    State& state = simulation.state;
    Disturbed& disturbed = simulation.disturbed;
    if (disturbed.bodies().empty()) {
        return false;
    }
    const auto any_marked = [&](Mark least, Mark most) {
        return std::any_of(disturbed.bodies().begin(), disturbed.bodies().end(), [&](Slot body) {
            return disturbed.mark_of(body) >= least && disturbed.mark_of(body) <= most;
        });
    };
    if (any_marked(Mark::changed, Mark::doomed)) {
        review_all(simulation);
    }
    if (any_marked(Mark::retyped, Mark::retyped)) {
        recolor_retyped(simulation);
    }
    std::sort(disturbed.kept.begin(), disturbed.kept.end());
    tidy_awake_tree(simulation);
    for (const Slot body : disturbed.bodies()) {
        state.for_each_shape(
            body, [&](const Shape& shape) { add_missing(state, disturbed, body, shape.proxy); });
    }
    disturbed.clear();
    return true;
}

}  // namespace isostep
