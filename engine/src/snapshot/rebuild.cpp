#include "snapshot/rebuild.hpp"

#include <numeric>

#include "collision/proxies.hpp"
#include "dynamics/contact_graph.hpp"
#include "dynamics/mass.hpp"
#include "dynamics/sleep.hpp"
#include "simulation.hpp"
#include "state/bodies.hpp"
#include "state/by_key.hpp"
#include "state/field_check.hpp"
#include "state/joints.hpp"

namespace isostep {
namespace {

Status misfit(const char* list, std::size_t index, const char* rule) {
    return Status{Code::data_loss, "", rule}.within(list, index);
}

Result<AssetHandle> find_or_cook(const AssetRecord& record, const AssetSources& sources) {
    if (!record.content.empty() && key_of_bytes(record.content) != record.id) {
        return Status{Code::data_loss, "", "has an id that is not the hash of its content"};
    }
    if (AssetHandle known = sources.find(record.id)) {
        return known;
    }
    if (record.content.empty()) {
        return Status{Code::failed_precondition, "",
                      "is only named, and there is no asset " + id_of(record.id) + " here"};
    }
    return sources.store->cook(record.content);
}

Status check_fit(const ShapeRecord& shape, const Asset* asset) {
    if (asset == nullptr) {
        return {};
    }
    if (is_surface(shape) ? !asset->surface : !asset->polytope) {
        return {Code::data_loss, "kind", "is not that of its asset"};
    }
    return is_surface(shape) ? first_failure({check_scale(shape.scale),
                                              check_scaled_surface(*asset, shape.scale)})
                             : Status{};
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

    Status run(const AssetSources& sources) {
        if (keeps_warm_ && contents_.proxies.size() != contents_.shapes.size()) {
            return {Code::data_loss, "proxies", "must have one for each shape"};
        }
        if (keeps_warm_ && contents_.joint_loads.size() != contents_.joints.size()) {
            return {Code::data_loss, "joint_loads", "must have one for each joint"};
        }
        if (Status status = find_assets(sources); !status.ok()) {
            return status;
        }
        state_.header = contents_.header;
        state_.seats = contents_.seats;
        state_.targets = contents_.targets;
        state_.game = std::make_shared<const GameState>(contents_.game);
        for (const std::size_t index : order(contents_.bodies.size())) {
            add(contents_.bodies[index]);
        }
        islands_.reset(state_.bodies.slot_limit());
        if (Status status = first_failure({add_joints(), add_contacts(), add_overlaps()});
            !status.ok()) {
            return status;
        }
        link_sleeping_islands();
        tidy_awake_tree(simulation_);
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

    Status find_assets(const AssetSources& sources) {
        const Status status =
            check_each(contents_.assets, "assets", [&](const AssetRecord& record) {
                const Result<AssetHandle> asset = find_or_cook(record, sources);
                assets_.push_back(asset.ok() ? *asset : nullptr);
                return asset.status();
            });
        return !status.ok() ? status
                            : check_each(contents_.shapes, "shapes", [&](const ShapeRecord& shape) {
                                  return check_fit(shape, asset_of(shape).get());
                              });
    }

    [[nodiscard]] AssetHandle asset_of(const ShapeRecord& shape) const {
        const bool has_one = shape.kind == ShapeKind::hull || is_surface(shape);
        return has_one ? assets_[index_of(contents_.assets, shape.asset_id)] : nullptr;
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
            last = add_shape(state_, body, last, shape, asset_of(shape),
                             keeps_warm_ ? &contents_.proxies[index].box : nullptr);
            proxies_[index] = state_.shapes[last].proxy;
        }
        derive_from_mass(state_, body);
    }

    [[nodiscard]] Slot proxy_of(BodyId body_id, std::uint32_t number) const {
        return proxies_[index_of(contents_.shapes, shape_key(body_id, number))];
    }

    [[nodiscard]] PairLinks links_of(const PairRecord& pair) const {
        return links_between(state_, proxy_of(pair.body_a, pair.shape_a),
                             proxy_of(pair.body_b, pair.shape_b));
    }

    [[nodiscard]] bool collide(const PairLinks& links) const {
        return pair_between(state_, links.proxy_a, links.proxy_b) &&
               !is_surface(state_.shape_of(links.proxy_b));
    }

    [[nodiscard]] bool sleeps(Slot body) const { return is_sleeping(state_.bodies[body]); }

    /// For the two bodies of a contact or a joint. Returns false if only one of them sleeps and the
    /// other is awake.
    bool bind(Slot a, Slot b) {
        if (sleeps(a) && sleeps(b)) {
            islands_.join(a, b);
        }
        return !(sleeps(a) || sleeps(b)) ||
               !(state_.bodies.is_awake(a) || state_.bodies.is_awake(b));
    }

    [[nodiscard]] bool has_awake_body(const PairLinks& links) const {
        return state_.bodies.is_awake(links.body_a) || state_.bodies.is_awake(links.body_b);
    }

    Status add_pairs() {
        for (const std::size_t index : order(contents_.pairs.size())) {
            const PairLinks links = links_of(contents_.pairs[index]);
            if (!has_awake_body(links) || !collide(links)) {
                return misfit("pairs", index, "must be of shapes that collide, with an awake body");
            }
            state_.pairs.push_back({contents_.pairs[index], links});
        }
        return {};
    }

    Status add_joints() {
        for (const std::size_t index : order(contents_.joints.size())) {
            const JointDef& record = contents_.joints[index];
            const Joint& joint = state_.joints[add_joint(
                state_, record,
                keeps_warm_ ? contents_.joint_loads[index] : JointLoadRecord{record.id})];
            if (acts(state_, joint) && !bind(joint.slot_a, joint.slot_b)) {
                return misfit("joints", index, "must not join an awake body and a sleeping one");
            }
        }
        return {};
    }

    Status add_overlaps() {
        for (const std::size_t index : order(contents_.overlaps.size())) {
            const OverlapRecord& overlap = contents_.overlaps[index];
            const Slot sensor = proxy_of(overlap.body_a, overlap.shape_a);
            const Slot visitor = proxy_of(overlap.body_b, overlap.shape_b);
            if (!senses(state_, sensor, visitor)) {
                return misfit("overlaps", index, "must be of a sensor and a shape that it sees");
            }
            add_overlap(state_, sensor, visitor);
        }
        return {};
    }

    Status add_contacts() {
        for (const std::size_t index : order(contents_.contacts.size())) {
            if (const char* broken_rule = add(contents_.contacts[index])) {
                return misfit("contacts", index, broken_rule);
            }
        }
        return {};
    }

    void link_sleeping_islands() {
        // A root is the least slot of its set, so its ring is started before any other joins.
        for (Slot body = 0; body < state_.bodies.slot_limit(); ++body) {
            if (sleeps(body)) {
                join_sleeping_island(state_, body, islands_.root_of(body));
            }
        }
    }

    /// Returns the rule that the contact breaks, or null.
    const char* add(const ContactRecord& record) {
        const PairLinks links = links_of(record.pair);
        const bool awake = has_awake_body(links);
        if (!collide(links)) {
            return "must be of shapes that collide";
        }
        const std::uint32_t asset = state_.shape_of(links.proxy_a).asset;
        if (links.on_surface ? record.material > state_.assets[asset].materials.size()
                             : record.material != 0 || record.manifold != 0) {
            return "has a material or a manifold that its shapes lack";
        }
        if (!awake && !boxes_overlap(state_, links)) {
            return keeps_warm_ ? "must be of shapes whose boxes overlap" : nullptr;
        }
        if (!bind(links.body_a, links.body_b)) {
            return "must not join an awake body and a sleeping one";
        }
        Contact contact{record, links};
        contact.color = keeps_warm_ ? record.color : free_color(state_, links);
        if (!claim_color(state_, contact)) {
            return "has the colour of another contact of its body";
        }
        if (awake) {
            state_.contacts.push_back(contact);
        } else {
            keep_sleeping_contact(state_, contact);
        }
        return nullptr;
    }

    const SnapshotContents& contents_;
    bool keeps_warm_;
    std::uint64_t random_;
    Simulation& simulation_;
    State& state_;
    // By index in the contents.
    AssetHandles assets_;
    std::vector<Slot> proxies_;
    /// Of the sleeping bodies, by slot.
    DisjointSets islands_;
};

}  // namespace

Status rebuild(const SnapshotContents& contents, const AssetSources& sources,
               std::uint64_t shuffle_seed, Simulation& simulation) {
    return Rebuilder(contents, shuffle_seed, simulation).run(sources);
}

}  // namespace isostep
