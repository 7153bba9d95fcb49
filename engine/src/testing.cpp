#include "isostep/testing.hpp"

#include <algorithm>
#include <cstdlib>

#include "dynamics/mass.hpp"
#include "inventory/leaves.hpp"
#include "inventory/sections.hpp"
#include "simulation.hpp"
#include "snapshot/rebuild.hpp"
#include "state/field_check.hpp"

namespace isostep::testing {
namespace {

Status flip_in(const std::vector<Leaf>& leaves, std::string_view field, std::uint32_t bit) {
    for (const Leaf& leaf : leaves) {
        if (leaf.path != field || leaf.bytes.empty()) {
            continue;
        }
        const std::size_t bits = leaf.kind == Leaf::Kind::boolean ? 1 : 8 * leaf.bytes.size();
        if (bit >= bits) {
            return {Code::invalid_argument, "bit", "must be below " + std::to_string(bits)};
        }
        leaf.bytes[bit / 8] ^= std::byte{1} << (bit % 8);
        return {};
    }
    return {Code::invalid_argument, "field", "must name a number or a string, such as position.x"};
}

/// Flips the bit in whichever entity that it is shown has the key.
class Flipper {
public:
    Flipper(const FieldAddress& address, std::uint32_t bit, Write write)
        : address_(address), bit_(bit), write_(write) {}

    template <IsMessage Record>
    void visit(Record& record) {
        if (is_wanted(record)) {
            status = flip_in(leaves_of(record), address_.field, bit_);
        }
    }

    template <class T>
    void visit(std::vector<T>& list) {
        for (T& entity : list) {
            visit(entity);
        }
    }

    template <class T>
    void visit(Store<T>& store) {
        store.for_each([&](Slot slot, const T& entity) {
            if (write_ == Write::stray) {
                visit(const_cast<T&>(entity));  // NOLINT(*-const-cast): that is the point.
            } else if (is_wanted(entity)) {
                store.edit(slot, [&](T& edited) { visit(edited); });
            }
        });
    }

    void visit_name(State& state) {
        const Slot slot = state.body_slots.find(address_.key.id);
        if (slot != none && state.bodies[slot].name != none) {
            NameRecord name{address_.key.id, state.names.text(state.bodies[slot].name)};
            visit(name);
            state.names.erase(address_.key.id, state.bodies[slot].name);
            state.bodies.edit(slot, [&](Body& body) { body.name = state.names.insert(name); });
        }
    }

    void visit_game(State& state) {
        GameState game = *state.game;
        visit(game);
        state.game = std::make_shared<const GameState>(std::move(game));
    }

    Status status{Code::not_found, "key", "is that of no entity"};

private:
    template <class Record>
    [[nodiscard]] bool is_wanted(const Record& record) const {
        return status.code == Code::not_found && entity_key(record) == address_.key;
    }

    const FieldAddress& address_;
    std::uint32_t bit_;
    Write write_;
};

}  // namespace

Status flip_bit(World& world, BodyId id, std::string_view field, std::uint32_t bit) {
    const FloatEnvironment environment;
    State& state = WorldAccess::simulation(world).state;
    const Slot slot = state.body_slots.find(id);
    if (slot == none) {
        return {Code::not_found, "id", "there is no body " + std::to_string(id)};
    }
    BodyRecord record = static_cast<const BodyRecord&>(state.bodies[slot]);
    const std::vector<Leaf> leaves = leaves_of(record);
    if (std::none_of(leaves.begin(), leaves.end(), [&](const Leaf& leaf) {
            return leaf.path == field && leaf.kind == Leaf::Kind::real;
        })) {
        return {Code::invalid_argument, "field",
                "must name a floating-point number of a body, such as position.x"};
    }
    if (Status status = flip_in(leaves, field, bit); !status.ok()) {
        return status;
    }
    if (Status status = check_fields(record); !status.ok()) {
        return status;
    }
    state.bodies.edit(slot, [&](BodyRecord& body) { body = record; });
    derive_from_mass(state, slot);
    return {};
}

std::vector<FieldAddress> hashed_fields(const World& world) {
    const SnapshotContents contents =
        contents_of(WorldAccess::simulation(world).state, SnapshotAssets::named);
    std::vector<FieldAddress> all;
    for (const Section section : all_sections) {
        visit_section(contents, section, [&](auto records) {
            for (auto record : records) {
                for (const Leaf& leaf : leaves_of(record)) {
                    // A name's body_id is the body's own.
                    if (!leaf.bytes.empty() && (section != Section::names || leaf.path == "name")) {
                        all.push_back({section, entity_key(record), leaf.path});
                    }
                }
            }
        });
    }
    return all;
}

Status flip_bit(World& world, const FieldAddress& address, std::uint32_t bit, Write write) {
    State& state = WorldAccess::simulation(world).state;
    Flipper flipper(address, bit, write);
    const auto in = [&](Section section, auto&... lists) {
        if (section == address.section) {
            (flipper.visit(lists), ...);
        }
    };
    in(Section::header, state.header);
    in(Section::bodies, state.bodies);
    in(Section::shapes, state.shapes);
    in(Section::seats, state.seats);
    in(Section::targets, state.targets);
    in(Section::proxies, state.proxies);
    in(Section::pairs, state.pairs);
    in(Section::contacts, state.contacts, state.sleeping_contacts);
    in(Section::joints, state.joints);
    in(Section::joint_loads, state.joint_loads);
    in(Section::overlaps, state.overlaps);
    if (address.section == Section::names) {
        flipper.visit_name(state);
    } else if (address.section == Section::game) {
        flipper.visit_game(state);
    }
    return flipper.status;
}

void shuffle_derived_state(World& world, std::uint64_t seed) {
    const FloatEnvironment environment;
    Simulation& simulation = WorldAccess::simulation(world);
    Simulation shuffled;
    // Odd, so never the 0 that asks for no shuffle.
    const std::uint64_t mixed = (2 * seed + 1) * 0x9E37'79B9'7F4A'7C15U;
    if (!rebuild(contents_of(simulation.state, SnapshotAssets::named), simulation.asset_sources(),
                 mixed, shuffled)
             .ok()) {
        // A world's own state breaks a rule of the engine.
        std::abort();
    }
    simulation.state = std::move(shuffled.state);
    simulation.joints_changed();
}

}  // namespace isostep::testing
