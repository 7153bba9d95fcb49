// A state as lists of entities, to be compared with another's: by the hashes of ranges of them, and
// then field by field.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "isostep/world.hpp"

namespace isostep {

/// In the order in which differences are listed: what a game sets, then what follows from it.
inline constexpr std::array<Section, section_count> all_sections{
    Section::header,      Section::bodies, Section::game,    Section::seats,    Section::shapes,
    Section::joints,      Section::names,  Section::targets, Section::overlaps, Section::contacts,
    Section::joint_loads, Section::pairs,  Section::proxies};

/// That of its field in `isostep.v1.Snapshot`.
std::string_view section_name(Section section);
std::optional<Section> section_from_name(std::string_view name);

/// Tells the entities of a section apart, and orders them.
struct EntityKey {
    /// As `Section` says.
    std::uint32_t id = 0;
    /// Of a shape within that body.
    std::uint32_t number = 0;
    // Of a pair, a contact or an overlap.
    std::uint32_t other_id = 0;
    std::uint32_t other_number = 0;
    std::uint32_t manifold = 0;

    bool operator==(const EntityKey& other) const = default;
    bool operator<(const EntityKey& other) const {
        return std::tie(id, number, other_id, other_number, manifold) <
               std::tie(other.id, other.number, other.other_id, other.other_number, other.manifold);
    }

    static constexpr auto fields() {
        using R = EntityKey;
        return FieldList{field(1, "id", &R::id), field(2, "number", &R::number),
                         field(3, "other_id", &R::other_id),
                         field(4, "other_number", &R::other_number),
                         field(5, "manifold", &R::manifold)};
    }
};

/// From `first` up to, but not including, `end`.
struct KeyRange {
    EntityKey first{};
    std::optional<EntityKey> end{};

    static constexpr auto fields() {
        return FieldList{field(1, "first", &KeyRange::first), field(2, "end", &KeyRange::end)};
    }
};

struct FieldValue {
    /// A number in decimal, which reads back to the same bits; or a text.
    std::string text{};
    /// A number's bits.
    std::string hex{};

    static constexpr auto fields() {
        return FieldList{field(1, "text", &FieldValue::text), field(2, "hex", &FieldValue::hex)};
    }
};

/// One field on which two states disagree.
struct Difference {
    /// The name of a `Section`, or `frame`.
    std::string section{};
    /// As `Section` says, in the first state if the entity is there.
    std::uint32_t id = 0;
    /// Of that body.
    std::string name{};
    /// In words, such as `shape 0 of body 2 "ball"`.
    std::string entity{};
    /// A path in the entity's record, such as `position.x`. Empty for the entity as a whole.
    std::string field{};
    /// Absent on a side that lacks the entity or the field.
    std::optional<FieldValue> first{};
    std::optional<FieldValue> second{};
    /// How far apart two numbers are, in units of the last place.
    std::optional<std::uint64_t> ulps{};

    static constexpr auto fields() {
        using R = Difference;
        // The member hides the function.
        return FieldList{
            isostep::field(1, "section", &R::section), isostep::field(2, "id", &R::id),
            isostep::field(3, "name", &R::name),       isostep::field(4, "entity", &R::entity),
            isostep::field(5, "field", &R::field),     isostep::field(6, "first", &R::first),
            isostep::field(7, "second", &R::second),   isostep::field(8, "ulps", &R::ulps)};
    }
};

/// A copy of a state's entities, each with a digest that was computed afresh. It never changes, its
/// copies share it, and any number of threads may read it.
class Inventory {
public:
    explicit Inventory(const World& world);
    /// Checks only the checksum and the form, so it opens what `World::load` would refuse, and
    /// needs no asset. Of another simulation version it has the durable state.
    static Result<Inventory> of_snapshot(std::string_view snapshot);

    [[nodiscard]] Tick tick() const;
    [[nodiscard]] std::uint32_t simulation_version() const;
    /// What the world or the snapshot gave as its hash. A stray write to an entity that rests makes
    /// it differ from `hash()`.
    [[nodiscard]] Hash stated_hash() const;
    [[nodiscard]] Hash hash() const;
    [[nodiscard]] Hash hash(Section section, const KeyRange& range = {}) const;
    /// In order. They last as long as the inventory.
    [[nodiscard]] std::span<const EntityKey> keys(Section section,
                                                  const KeyRange& range = {}) const;
    /// The protobuf bytes of the first `most` records in the range.
    [[nodiscard]] std::vector<std::string> records(Section section, const KeyRange& range,
                                                   std::size_t most) const;
    /// Empty if the body has none, or is absent.
    [[nodiscard]] std::string name_of(BodyId id) const;

private:
    struct Lists;
    explicit Inventory(std::shared_ptr<const Lists> lists) : lists_(std::move(lists)) {}

    std::shared_ptr<const Lists> lists_;
};

struct Differences {
    std::vector<Difference> list{};
    /// Whether others were left out.
    bool more = false;
};

/// At most `most`, in the order of `all_sections` and of the keys. Unless both are of this
/// simulation version, only the durable state is compared.
Differences diff(const Inventory& first, const Inventory& second, std::size_t most);

/// Compares some records of one section, such as `Inventory::records` gives. Two that differ only
/// in one field of their keys are taken for one entity. Fails if a record is malformed.
Result<std::vector<Difference>> diff_records(Section section, std::span<const std::string> first,
                                             std::span<const std::string> second,
                                             const Inventory& names);

/// The entity as a whole, with no values.
Difference difference_of(Section section, const EntityKey& key, const Inventory& names);

std::vector<Difference> diff(Frame first, Frame second);

/// The sum of every digest, each computed afresh. It is `world.hash()`, but for a stray write.
Hash fresh_hash(const World& world);

/// Of what cooking made of an asset. Its id stands only for what it was cooked from.
Hash cooked_digest(const Asset& asset);

}  // namespace isostep
