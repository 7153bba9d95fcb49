#include "state/digest.hpp"

#define XXH_INLINE_ALL
// Else the routine for 129 to 240 bytes refuses to be flattened.
#define XXH_NO_INLINE_HINTS 1
#include <xxhash.h>

#include <cstring>

#include "state/digest_sums.hpp"
#include "tasks/prefetch.hpp"

static_assert(XXH_CPU_LITTLE_ENDIAN, "packing copies numbers as they lie in memory");

namespace isostep {
namespace {

/// The size of the listed fields of a type that has no string, optional or oneof.
template <class T>
constexpr std::size_t packed_size() {
    if constexpr (IsMessage<T>) {
        std::size_t size = 0;
        for_each_field<T>([&]<class Owner, class Member>(const Field<Owner, Member>& /*each*/) {
            size += packed_size<Member>();
        });
        return size;
    } else {
        return sizeof(T);
    }
}

/// Packs fields in the order of their list. What may vary in size is preceded by its size or
/// choice.
class Packer {
public:
    template <class T>
    void pack(const T& value) {
        if constexpr (IsMessage<T>) {
            for_each_field<T>([&](const auto& each) { pack(value.*each.member); });
        } else if constexpr (IsOptional<T>) {
            pack(value.has_value());
            if (value) {
                pack(*value);
            }
        } else if constexpr (IsVariant<T>) {
            pack(static_cast<std::uint8_t>(value.index()));
            std::visit([&](const auto& alternative) { pack(alternative); }, value);
        } else if constexpr (std::is_same_v<T, std::string>) {
            pack(static_cast<std::uint32_t>(value.size()));
            append(value.data(), value.size());
        } else if constexpr (IsList<T>) {
            pack(static_cast<std::uint32_t>(value.size()));
            for (const auto& element : value) {
                pack(element);
            }
        } else if constexpr (!std::is_same_v<T, std::monostate>) {
            static_assert(IsNumber<T> || IsArray<T>);
            append(&value, sizeof(value));
        }
    }

    [[nodiscard]] Hash finish(Section section) const {
        return XXH3_64bits_withSeed(bytes_.data(), size_, static_cast<XXH64_hash_t>(section)) +
               excess_;
    }

private:
    void append(const void* data, std::size_t size) {
        if (size > bytes_.size() - size_) {
            excess_ = XXH3_64bits_withSeed(data, size, excess_);
            return;
        }
        std::memcpy(bytes_.data() + size_, data, size);
        size_ += size;
    }

    /// A seat is the largest entity, and the limits keep it well below this.
    std::array<char, 8192> bytes_;
    std::size_t size_ = 0;
    /// Of what did not fit, in a record that was never checked.
    Hash excess_ = 0;
};

template <class Record>
Hash pack_and_hash(const Record& record, Section section) {
    Packer packer;
    packer.pack(record);
    return packer.finish(section);
}

/// For the records that are hashed on every tick, which skip the copy.
template <class Record>
Hash hash_in_place(const Record& record, Section section) {
    static_assert(sizeof(Record) == packed_size<Record>(),
                  "padding, or a member that is not listed");
    return XXH3_64bits_withSeed(&record, sizeof(Record), static_cast<XXH64_hash_t>(section));
}

template <class Entity>
Hash sum_in_place(std::span<const Entity> entities) {
    Hash sum = 0;
    for (std::size_t i = 0; i < entities.size(); ++i) {
        prefetch(item_ahead(entities, i));
        sum += digest(entities[i]);
    }
    return sum;
}

}  // namespace

Hash digest(const HeaderRecord& header) { return pack_and_hash(header, Section::header); }
Hash digest(const NameRecord& name) { return pack_and_hash(name, Section::names); }
Hash digest(const ShapeRecord& shape) { return pack_and_hash(shape, Section::shapes); }
Hash digest(const SeatState& seat) { return pack_and_hash(seat, Section::seats); }
Hash digest(const TargetRecord& target) { return pack_and_hash(target, Section::targets); }

// Its bytes may be many, so each string stands as its own hash.
Hash digest(const GameState& game) {
    return pack_and_hash(
        std::array<Hash, 5>{checksum(game.rules.name), game.rules.version, checksum(game.data),
                            game.finished ? 1U : 0U, checksum(game.result)},
        Section::game);
}
static_assert(decltype(field_list<GameState>)::size == 4 &&
                  decltype(field_list<RulesId>)::size == 2,
              "hash each field");

Hash digest(const JointDef& joint) { return pack_and_hash(joint, Section::joints); }
Hash digest(const OverlapRecord& overlap) { return pack_and_hash(overlap, Section::overlaps); }

// Flattened, so that each is XXH3 unrolled for its one size.
[[gnu::flatten]] Hash digest(const BodyRecord& body) {
    return hash_in_place(body, Section::bodies);
}
[[gnu::flatten]] Hash digest(const ProxyRecord& proxy) {
    return hash_in_place(proxy, Section::proxies);
}
[[gnu::flatten]] Hash digest(const PairRecord& pair) { return hash_in_place(pair, Section::pairs); }
[[gnu::flatten]] Hash digest(const ContactRecord& contact) {
    return hash_in_place(contact, Section::contacts);
}

[[gnu::flatten]] Hash digest(const JointLoadRecord& load) {
    return hash_in_place(load, Section::joint_loads);
}

[[gnu::flatten]] Hash sum_of_digests(std::span<const Body> bodies) { return sum_in_place(bodies); }
[[gnu::flatten]] Hash sum_of_digests(std::span<const Proxy> proxies) {
    return sum_in_place(proxies);
}
[[gnu::flatten]] Hash sum_of_digests(std::span<const Pair> pairs) { return sum_in_place(pairs); }
[[gnu::flatten]] Hash sum_of_digests(std::span<const Contact> contacts) {
    return sum_in_place(contacts);
}
[[gnu::flatten]] Hash sum_of_digests(std::span<const JointLoad> loads) {
    return sum_in_place(loads);
}

Hash checksum(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace isostep
