// Which entities of two states differ, and what to call them.
#include <algorithm>
#include <list>
#include <map>

#include "inventory/leaf_diff.hpp"
#include "inventory/sections.hpp"
#include "isostep/wire.hpp"

namespace isostep {
namespace {

/// Beyond this, it is not one stray write that has changed a key.
constexpr std::size_t max_renumbered_pairs = 16;

struct Entity {
    EntityKey key;
    std::vector<Leaf> leaves;
    /// Which the leaves point into.
    std::shared_ptr<void> record;
};

Result<std::list<Entity>> decode_all(Section section, std::span<const std::string> records) {
    std::list<Entity> entities;
    const auto decode_as = [&]<class Record>(std::span<const Record> /*type*/) {
        for (const std::string& bytes : records) {
            Result<Record> decoded = wire::decode<Record>(bytes);
            if (!decoded.ok()) {
                return decoded.status().within(section_name(section));
            }
            const auto record = std::make_shared<Record>(*std::move(decoded));
            entities.push_back({entity_key(*record), leaves_of(*record), record});
        }
        return Status{};
    };
    if (Status status = visit_section({}, section, decode_as); !status.ok()) {
        return status;
    }
    return entities;
}

/// A snapshot that was never checked may have any bytes for a name.
std::string shown_name(BodyId id, const Inventory& names) {
    const std::string name = names.name_of(id);
    return check_text(name, limits::max_name_bytes).ok() ? name : "";
}

std::string body_in_words(BodyId id, const Inventory& names) {
    const std::string name = shown_name(id, names);
    return "body " + std::to_string(id) + (name.empty() ? "" : " \"" + name + "\"");
}

bool is_warm(Section section) {
    return section == Section::proxies || section == Section::pairs ||
           section == Section::contacts || section == Section::joint_loads;
}

/// The range of that one key.
KeyRange only(const EntityKey& key) {
    EntityKey end = key;
    ++end.manifold;
    return {key, end};
}

/// The first `most` keys whose entities differ, or are in only one.
std::vector<EntityKey> differing_keys(const Inventory& first, const Inventory& second,
                                      Section section, std::size_t most) {
    std::vector<EntityKey> keys;
    const std::span<const EntityKey> a = first.keys(section);
    const std::span<const EntityKey> b = second.keys(section);
    std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(keys));
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    std::vector<EntityKey> differing;
    for (const EntityKey& key : keys) {
        if (differing.size() < most &&
            first.hash(section, only(key)) != second.hash(section, only(key))) {
            differing.push_back(key);
        }
    }
    return differing;
}

std::vector<std::string> records_of(const Inventory& inventory, Section section,
                                    const std::vector<EntityKey>& keys) {
    // Only a damaged state has two of one key.
    constexpr std::size_t most_of_one_key = 4;
    std::vector<std::string> all;
    for (const EntityKey& key : keys) {
        const std::vector<std::string> some =
            inventory.records(section, only(key), most_of_one_key);
        all.insert(all.end(), some.begin(), some.end());
    }
    return all;
}

}  // namespace

Difference difference_of(Section section, const EntityKey& key, const Inventory& names) {
    const std::string id = std::to_string(key.id);
    const auto of_body = [&](const std::string& words) {
        return Difference{std::string(section_name(section)), key.id, shown_name(key.id, names),
                          words};
    };
    const auto of_other = [&](const std::string& words) {
        return Difference{std::string(section_name(section)), key.id, "", words};
    };
    const std::string body = body_in_words(key.id, names);
    const std::string shape = "shape " + std::to_string(key.number) + " of " + body;
    const std::string shapes = shape + " and shape " + std::to_string(key.other_number) + " of " +
                               body_in_words(key.other_id, names);
    switch (section) {
        case Section::header:
            return of_other("the world");
        case Section::bodies:
            return of_body(body);
        case Section::names:
            return of_body("the name of " + body);
        case Section::shapes:
            return of_body(shape);
        case Section::seats:
            return of_other("seat " + id);
        case Section::targets:
            return of_body("the target of " + body);
        case Section::proxies:
            return of_body("the fat box of " + shape);
        case Section::pairs:
            return of_body("the pair of " + shapes);
        case Section::contacts:
            return of_body("contact " + std::to_string(key.manifold) + " of " + shapes);
        case Section::joints:
            return of_other("joint " + id);
        case Section::joint_loads:
            return of_other("the load of joint " + id);
        case Section::overlaps:
            return of_body("the overlap of " + shapes);
        case Section::game:
            break;
    }
    return of_other("the game");
}

Result<std::vector<Difference>> diff_records(Section section, std::span<const std::string> first,
                                             std::span<const std::string> second,
                                             const Inventory& names) {
    Result<std::list<Entity>> ours = decode_all(section, first);
    Result<std::list<Entity>> theirs = decode_all(section, second);
    if (!ours.ok() || !theirs.ok()) {
        return ours.ok() ? theirs.status() : ours.status();
    }
    std::multimap<EntityKey, std::vector<Difference>> found;
    // Takes out each two that differ in no more than so many fields.
    const auto pair_off = [&](bool same_key, std::size_t most_fields) {
        ours->remove_if([&](const Entity& own) {
            for (auto other = theirs->begin(); other != theirs->end(); ++other) {
                if (same_key && other->key != own.key) {
                    continue;
                }
                std::vector<Difference> fields =
                    diff_leaves(own.leaves, other->leaves, difference_of(section, own.key, names));
                if (fields.size() <= most_fields) {
                    found.emplace(own.key, std::move(fields));
                    theirs->erase(other);
                    return true;
                }
            }
            return false;
        });
    };
    pair_off(true, 0);
    pair_off(true, ~std::size_t{0});
    if (ours->size() * theirs->size() <= max_renumbered_pairs) {
        pair_off(false, 1);
    }
    const auto add_lone = [&](const std::list<Entity>& lone,
                              std::optional<FieldValue> Difference::* side) {
        for (const Entity& entity : lone) {
            Difference difference = difference_of(section, entity.key, names);
            difference.*side = FieldValue{"present"};
            found.emplace(entity.key, std::vector<Difference>{difference});
        }
    };
    add_lone(*ours, &Difference::first);
    add_lone(*theirs, &Difference::second);

    std::vector<Difference> all;
    for (const auto& [key, fields] : found) {
        all.insert(all.end(), fields.begin(), fields.end());
    }
    return all;
}

Differences diff(const Inventory& first, const Inventory& second, std::size_t most) {
    const bool durable_only = first.simulation_version() != simulation_version ||
                              second.simulation_version() != simulation_version;
    std::vector<Difference> all;
    for (const Section section : all_sections) {
        if (all.size() > most || (durable_only && is_warm(section)) ||
            first.hash(section) == second.hash(section)) {
            continue;
        }
        const std::vector<EntityKey> keys = differing_keys(first, second, section, most + 1);
        const std::vector<Difference> some = *diff_records(
            section, records_of(first, section, keys), records_of(second, section, keys), first);
        all.insert(all.end(), some.begin(), some.end());
    }
    const bool more = all.size() > most;
    all.resize(std::min(all.size(), most));
    return {std::move(all), more};
}

}  // namespace isostep
