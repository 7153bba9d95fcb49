#include "snapshot/contents.hpp"

#include "state/by_key.hpp"
#include "state/hash_tree.hpp"
#include "state/state.hpp"
#include "tasks/workers.hpp"

namespace isostep {
namespace {

template <class Record, class Entity>
void list_records(const Store<Entity>& store, std::vector<Record>& records) {
    records.reserve(store.size());
    store.for_each([&](Slot /*slot*/, const Record& record) { records.push_back(record); });
    sort_by_key(records);
}

}  // namespace

SnapshotContents contents_of(const State& state, SnapshotAssets assets) {
    SnapshotContents contents{.format_version = snapshot_format_version,
                              .simulation_version = simulation_version,
                              .hash = root_hash(state, {}),
                              .header = state.header,
                              .seats = state.seats,
                              .targets = state.targets,
                              .pairs = {state.pairs.begin(), state.pairs.end()},
                              .game = *state.game};
    for (const AssetHandle& asset : assets_of(state.assets.table())) {
        contents.assets.push_back(
            {asset->key, assets == SnapshotAssets::carried ? asset->bytes : ""});
    }
    list_records(state.joints, contents.joints);
    list_records(state.joint_loads, contents.joint_loads);
    list_records(state.overlaps, contents.overlaps);
    list_records(state.bodies, contents.bodies);
    list_records(state.shapes, contents.shapes);
    list_records(state.proxies, contents.proxies);
    state.bodies.for_each([&](Slot /*slot*/, const Body& body) {
        if (body.name != none) {
            contents.names.push_back({body.id, state.names.text(body.name)});
        }
    });
    state.for_each_contact(
        [&](const ContactRecord& contact) { contents.contacts.push_back(contact); });
    sort_by_key(contents.names);
    sort_by_key(contents.pairs);
    sort_by_key(contents.contacts);
    return contents;
}

}  // namespace isostep
