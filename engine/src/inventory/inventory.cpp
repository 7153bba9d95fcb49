#include "isostep/inventory.hpp"

#include <algorithm>
#include <numeric>

#include "inventory/sections.hpp"
#include "isostep/wire.hpp"
#include "simulation.hpp"
#include "snapshot/snapshot.hpp"

namespace isostep {
namespace {

constexpr std::array<std::string_view, section_count> section_names{
    "header", "bodies",   "names",  "shapes",      "seats",    "targets", "proxies",
    "pairs",  "contacts", "joints", "joint_loads", "overlaps", "game"};

/// One section's entities in the order of their keys, which a damaged state's records may not be.
struct Index {
    std::vector<EntityKey> keys;
    /// Of their records.
    std::vector<std::uint32_t> places;
    /// The sum of the digests before each, and then of all.
    std::vector<Hash> sums{0};

    template <class Record>
    void fill(std::span<const Record> records) {
        places.resize(records.size());
        std::iota(places.begin(), places.end(), 0U);
        std::vector<EntityKey> unsorted;
        unsorted.reserve(records.size());
        for (const Record& record : records) {
            unsorted.push_back(entity_key(record));
        }
        sort_by(unsorted);
        for (const std::uint32_t place : places) {
            sums.push_back(sums.back() + digest(records[place]));
        }
    }

    void sort_by(const std::vector<EntityKey>& unsorted) {
        std::sort(places.begin(), places.end(), [&](std::uint32_t a, std::uint32_t b) {
            return unsorted[a] != unsorted[b] ? unsorted[a] < unsorted[b] : a < b;
        });
        for (const std::uint32_t place : places) {
            keys.push_back(unsorted[place]);
        }
    }

    /// Where the range begins and ends.
    [[nodiscard]] std::pair<std::size_t, std::size_t> find(const KeyRange& range) const {
        const auto begin = std::lower_bound(keys.begin(), keys.end(), range.first);
        const auto end = range.end ? std::lower_bound(begin, keys.end(), *range.end) : keys.end();
        return {begin - keys.begin(), end - keys.begin()};
    }
};

}  // namespace

struct Inventory::Lists {
    SnapshotContents contents;
    std::array<Index, section_count> indices;

    explicit Lists(SnapshotContents records) : contents(std::move(records)) {
        contents.assets.clear();
        for (const Section section : all_sections) {
            visit_section(contents, section, [&](auto list) {
                indices.at(static_cast<std::size_t>(section)).fill(list);
            });
        }
    }

    [[nodiscard]] const Index& index(Section section) const {
        return indices.at(static_cast<std::size_t>(section));
    }
};

std::string_view section_name(Section section) {
    return section_names.at(static_cast<std::size_t>(section));
}

std::optional<Section> section_from_name(std::string_view name) {
    for (const Section section : all_sections) {
        if (section_name(section) == name) {
            return section;
        }
    }
    return std::nullopt;
}

Inventory::Inventory(const World& world)
    : lists_(std::make_shared<const Lists>(
          contents_of(WorldAccess::simulation(world).state, SnapshotAssets::named))) {}

Result<Inventory> Inventory::of_snapshot(std::string_view snapshot) {
    Result<SnapshotContents> contents = decode_snapshot(snapshot);
    if (!contents.ok()) {
        return contents.status();
    }
    return Inventory(std::make_shared<const Lists>(*std::move(contents)));
}

Tick Inventory::tick() const { return lists_->contents.header.tick; }
std::uint32_t Inventory::simulation_version() const { return lists_->contents.simulation_version; }
Hash Inventory::stated_hash() const { return lists_->contents.hash; }

Hash Inventory::hash() const {
    Hash sum = 0;
    for (const Index& index : lists_->indices) {
        sum += index.sums.back();
    }
    return sum;
}

Hash Inventory::hash(Section section, const KeyRange& range) const {
    const Index& index = lists_->index(section);
    const auto [begin, end] = index.find(range);
    return index.sums[end] - index.sums[begin];
}

std::span<const EntityKey> Inventory::keys(Section section, const KeyRange& range) const {
    const Index& index = lists_->index(section);
    const auto [begin, end] = index.find(range);
    return std::span<const EntityKey>(index.keys).subspan(begin, end - begin);
}

std::vector<std::string> Inventory::records(Section section, const KeyRange& range,
                                            std::size_t most) const {
    const Index& index = lists_->index(section);
    std::vector<std::string> encoded;
    for (auto [next, end] = index.find(range); next < end && encoded.size() < most; ++next) {
        const std::uint32_t place = index.places[next];
        encoded.push_back(visit_section(lists_->contents, section,
                                        [&](auto list) { return wire::encode(list[place]); }));
    }
    return encoded;
}

std::string Inventory::name_of(BodyId id) const {
    const Index& index = lists_->index(Section::names);
    const std::size_t first = index.find({{id}}).first;
    const bool found = first < index.keys.size() && index.keys[first].id == id;
    return found ? lists_->contents.names[index.places[first]].name : "";
}

Hash fresh_hash(const World& world) {
    Hash sum = 0;
    for (const Section section : all_sections) {
        sum += world.hash(section);
    }
    return sum;
}

}  // namespace isostep
