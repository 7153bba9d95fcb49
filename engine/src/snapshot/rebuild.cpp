#include "snapshot/rebuild.hpp"

#include <numeric>

#include "collision/proxies.hpp"
#include "dynamics/contact_graph.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"
#include "state/bodies.hpp"
#include "state/by_key.hpp"

namespace isostep {
namespace {

Status misfit(const char* list, std::size_t index, const char* rule) {
    return Status{Code::data_loss, "", rule}.within(list, index);
}

class Rebuilder {
public:
    Rebuilder(const SnapshotContents& contents, std::uint64_t shuffle_seed, Simulation& simulation)
        : contents_(contents),
          keeps_warm_(contents.simulation_version == simulation_version),
          random_(shuffle_seed),
          simulation_(simulation),
          state_(simulation.state),
          proxies_(contents.shapes.size(), none) {}

    Status run(const Assets& cooked) {
        if (keeps_warm_ && contents_.proxies.size() != contents_.shapes.size()) {
            return {Code::data_loss, "proxies", "must have one for each shape"};
        }
        if (Status status = cook_assets(cooked); !status.ok()) {
            return status;
        }
        state_.header = contents_.header;
        state_.seats = contents_.seats;
        state_.targets = contents_.targets;
        for (const std::size_t index : order(contents_.bodies.size())) {
            add(contents_.bodies[index]);
        }
        if (Status status = add_contacts(); !status.ok()) {
            return status;
        }
        if (keeps_warm_) {
            return add_pairs();
        }
        for (std::uint32_t index = 0; index < state_.bodies.awake().size(); ++index) {
            simulation_.disturbed.add(state_.bodies.awake_slot(index));
        }
        repair_pairs(simulation_);
        return {};
    }

private:
    std::vector<std::size_t> order(std::size_t size) {
        std::vector<std::size_t> indices(size);
        std::iota(indices.begin(), indices.end(), 0);
        // Fisher and Yates, with Marsaglia's xorshift, which never leaves or reaches 0.
        for (std::size_t left = size; left > 1 && random_ != 0; --left) {
            random_ ^= random_ << 13U;
            random_ ^= random_ >> 7U;
            random_ ^= random_ << 17U;
            std::swap(indices[left - 1], indices[static_cast<std::size_t>(random_ % left)]);
        }
        return indices;
    }

    Status cook_assets(const Assets& cooked) {
        AssetCooker cooker(cooked);
        for (const AssetRecord& record : contents_.assets) {
            const auto asset = cooker.cook(record.hull);
            if (!asset.ok()) {
                return asset.status().within("assets", assets_.size());
            }
            if ((*asset)->record.id != record.id) {
                return misfit("assets", assets_.size(),
                              "has an id that is not the hash of its content");
            }
            assets_.push_back(*asset);
        }
        return {};
    }

    template <class List, class Key>
    static std::size_t index_of(const List& list, const Key& key) {
        return static_cast<std::size_t>(place_of_key(list, key) - list.begin());
    }

    void add(BodyRecord record) {
        record.sleep_time = keeps_warm_ ? record.sleep_time : 0;
        const NameRecord* name = find_by_key(contents_.names, record.id);
        const Slot body = add_body(state_, record, name != nullptr ? name->name : "");
        Slot last = none;
        for (std::size_t index = index_of(contents_.shapes, shape_key(record.id, 0));
             index < contents_.shapes.size() && contents_.shapes[index].body_id == record.id;
             ++index) {
            const ShapeRecord& shape = contents_.shapes[index];
            const auto asset = shape.kind == ShapeKind::hull
                                   ? assets_[index_of(contents_.assets, shape.asset_id)]
                                   : nullptr;
            last = add_shape(state_, body, last, shape, asset,
                             keeps_warm_ ? &contents_.proxies[index].box : nullptr);
            proxies_[index] = state_.shapes[last].proxy;
        }
        derive_from_mass(state_, body);
    }

    [[nodiscard]] PairLinks links_of(const PairRecord& pair) const {
        return links_between(
            state_, proxies_[index_of(contents_.shapes, shape_key(pair.body_a, pair.shape_a))],
            proxies_[index_of(contents_.shapes, shape_key(pair.body_b, pair.shape_b))]);
    }

    [[nodiscard]] bool sleeps(Slot body) const {
        return !state_.bodies[body].awake && !is_static(state_.bodies[body]);
    }

    [[nodiscard]] bool has_awake_body(const PairLinks& links) const {
        return state_.bodies.is_awake(links.body_a) || state_.bodies.is_awake(links.body_b);
    }

    Status add_pairs() {
        for (const std::size_t index : order(contents_.pairs.size())) {
            const PairLinks links = links_of(contents_.pairs[index]);
            if (!has_awake_body(links) || !pair_between(state_, links.proxy_a, links.proxy_b)) {
                return misfit("pairs", index, "must be of shapes that collide, with an awake body");
            }
            state_.pairs.push_back({contents_.pairs[index], links});
        }
        return {};
    }

    Status add_contacts() {
        DisjointSets islands;
        islands.reset(state_.bodies.slot_limit());
        for (const std::size_t index : order(contents_.contacts.size())) {
            if (const char* broken_rule = add(contents_.contacts[index], islands)) {
                return misfit("contacts", index, broken_rule);
            }
        }
        // A root is the least slot of its set, so its ring is started before any other joins.
        for (Slot body = 0; body < state_.bodies.slot_limit(); ++body) {
            if (sleeps(body)) {
                join_sleeping_island(state_, body, islands.root_of(body));
            }
        }
        return {};
    }

    /// Returns the rule that the contact breaks, or null.
    const char* add(const ContactRecord& record, DisjointSets& islands) {
        const PairRecord& pair = record.pair;
        const PairLinks links = links_of(pair);
        const bool awake = has_awake_body(links);
        if (!pair_between(state_, links.proxy_a, links.proxy_b)) {
            return "must be of shapes that collide";
        }
        if (awake && (sleeps(links.body_a) || sleeps(links.body_b))) {
            return "must not join an awake body and a sleeping one";
        }
        if (!awake && !boxes_overlap(state_, links)) {
            return keeps_warm_ ? "must be of shapes whose boxes overlap" : nullptr;
        }
        Contact contact{record, links};
        contact.color = keeps_warm_ ? record.color : free_color(state_, links);
        if (!claim_color(state_, contact)) {
            return "has the colour of another contact of its body";
        }
        if (awake) {
            state_.contacts.push_back(contact);
            return nullptr;
        }
        keep_sleeping_contact(state_, contact);
        if (sleeps(links.body_a) && sleeps(links.body_b)) {
            islands.join(links.body_a, links.body_b);
        }
        return nullptr;
    }

    const SnapshotContents& contents_;
    bool keeps_warm_;
    std::uint64_t random_;
    Simulation& simulation_;
    State& state_;
    // By index in the contents.
    std::vector<std::shared_ptr<const Asset>> assets_;
    std::vector<Slot> proxies_;
};

}  // namespace

Status rebuild(const SnapshotContents& contents, const Assets& cooked, std::uint64_t shuffle_seed,
               Simulation& simulation) {
    return Rebuilder(contents, shuffle_seed, simulation).run(cooked);
}

}  // namespace isostep
