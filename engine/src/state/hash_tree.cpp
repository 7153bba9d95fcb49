#include "state/hash_tree.hpp"

#include <atomic>
#include <charconv>

#include "state/digest_sums.hpp"
#include "state/state.hpp"
#include "tasks/workers.hpp"

namespace isostep {
namespace {

/// Entities in a block of the parallel sum.
constexpr std::uint32_t grain = 512;

template <class List>
Hash sum_of(const List& list) {
    Hash sum = 0;
    for (const auto& entity : list) {
        sum += digest(entity);
    }
    return sum;
}

/// The digests of the part of `list` that the blocks from `begin` to `end` of `blocks` stand for.
template <class T>
Hash sum_of_part(std::span<const T> list, std::uint64_t begin, std::uint64_t end,
                 std::uint64_t blocks) {
    const auto first = static_cast<std::size_t>(list.size() * begin / blocks);
    const auto last = static_cast<std::size_t>(list.size() * end / blocks);
    return sum_of_digests(list.subspan(first, last - first));
}

std::uint32_t id_in(std::uint32_t key) { return key; }
std::uint32_t id_in(std::uint64_t shape) { return static_cast<std::uint32_t>(shape >> 32U); }
std::uint32_t id_in(const PairKey& pair) { return id_in(pair.first); }

std::uint32_t id_in(const ContactKey& contact) { return id_in(contact.first); }

class RangeSum {
public:
    explicit RangeSum(IdRange ids) : ids_(ids) {}

    [[nodiscard]] Hash total() const { return total_; }

    template <class Record>
    void add(const Record& record) {
        const std::uint32_t id = id_in(key_of(record));
        total_ += id >= ids_.first && id <= ids_.last ? digest(record) : 0;
    }

    template <class T>
    void add(const std::vector<T>& list) {
        for (const T& entity : list) {
            add(entity);
        }
    }

    template <class T>
    void add(const Store<T>& store) {
        store.for_each([this](Slot /*slot*/, const T& entity) { add(entity); });
    }

private:
    IdRange ids_;
    Hash total_ = 0;
};

}  // namespace

Hash root_hash(const State& state, const Workers& workers) {
    std::atomic<Hash> sum =
        digest(state.header) + digest(*state.game) + sum_of(state.seats) + sum_of(state.targets) +
        state.names.total_digest() + state.bodies.resting_digest() + state.shapes.resting_digest() +
        state.proxies.resting_digest() + state.sleeping_contacts.resting_digest() +
        state.joints.resting_digest() + state.joint_loads.resting_digest() +
        state.overlaps.resting_digest();
    const std::size_t blocks = (state.bodies.awake().size() + state.pairs.size() +
                                state.contacts.size() + state.joint_loads.awake().size()) /
                                   grain +
                               1;
    workers.for_ranges(blocks, 1, [&](std::uint32_t begin, std::uint32_t end, std::uint32_t) {
        const Hash part = sum_of_part(state.bodies.awake(), begin, end, blocks) +
                          sum_of_part(state.proxies.awake(), begin, end, blocks) +
                          sum_of_part(state.joint_loads.awake(), begin, end, blocks) +
                          sum_of_part<Pair>(state.pairs, begin, end, blocks) +
                          sum_of_part<Contact>(state.contacts, begin, end, blocks);
        sum.fetch_add(part, std::memory_order_relaxed);
    });
    return sum.load(std::memory_order_relaxed);
}

Hash range_hash(const State& state, Section section, IdRange ids) {
    RangeSum sum(ids);
    switch (section) {
        case Section::header:
            return ids.first == 0 ? digest(state.header) : 0;
        case Section::game:
            return ids.first == 0 ? digest(*state.game) : 0;
        case Section::bodies:
            sum.add(state.bodies);
            break;
        case Section::names:
            state.bodies.for_each([&](Slot /*slot*/, const Body& body) {
                if (body.name != none) {
                    sum.add(NameRecord{body.id, state.names.text(body.name)});
                }
            });
            break;
        case Section::shapes:
            sum.add(state.shapes);
            break;
        case Section::seats:
            sum.add(state.seats);
            break;
        case Section::targets:
            sum.add(state.targets);
            break;
        case Section::proxies:
            sum.add(state.proxies);
            break;
        case Section::pairs:
            sum.add(state.pairs);
            break;
        case Section::contacts:
            sum.add(state.contacts);
            sum.add(state.sleeping_contacts);
            break;
        case Section::joints:
            sum.add(state.joints);
            break;
        case Section::joint_loads:
            sum.add(state.joint_loads);
            break;
        case Section::overlaps:
            sum.add(state.overlaps);
            break;
    }
    return sum.total();
}

std::string to_hex(Hash hash) {
    std::string text(16, '0');
    for (auto digit = text.rbegin(); digit != text.rend(); ++digit, hash >>= 4U) {
        *digit = "0123456789abcdef"[hash & 15U];
    }
    return text;
}

std::optional<Hash> from_hex(std::string_view text) {
    Hash hash = 0;
    const char* const end = text.data() + text.size();
    const bool is_whole =
        text.size() == 16 && std::from_chars(&text.front(), end, hash, 16).ptr == end;
    return is_whole ? std::optional(hash) : std::nullopt;
}

}  // namespace isostep
