#include "isostep/testing.hpp"

#include <cstdlib>
#include <span>

#include "dynamics/mass.hpp"
#include "simulation.hpp"
#include "snapshot/rebuild.hpp"
#include "state/field_check.hpp"

namespace isostep::testing {
namespace {

/// The bytes of the floating-point number at `path` within `value`, or none.
template <class T>
std::span<std::byte> number_at(T& value, std::string_view path) {
    std::span<std::byte> found;
    if constexpr (IsMessage<T>) {
        const std::size_t dot = path.find('.');
        for_each_field<T>([&](const auto& each) {
            if (path.substr(0, dot) == each.name) {
                found = number_at(value.*each.member,
                                  dot == std::string_view::npos ? "" : path.substr(dot + 1));
            }
        });
    } else if (std::is_floating_point_v<T> && path.empty()) {
        found = std::as_writable_bytes(std::span<T>(&value, 1));
    }
    return found;
}

}  // namespace

Status flip_bit(World& world, BodyId id, std::string_view field, std::uint32_t bit) {
    const FloatEnvironment environment;
    State& state = WorldAccess::simulation(world).state;
    const Slot slot = state.body_slots.find(id);
    if (slot == none) {
        return {Code::not_found, "id", "there is no body " + std::to_string(id)};
    }
    BodyRecord record = static_cast<const BodyRecord&>(state.bodies[slot]);
    const std::span<std::byte> number = number_at(record, field);
    if (number.empty()) {
        return {Code::invalid_argument, "field",
                "must name a floating-point number of a body, such as position.x"};
    }
    if (bit / 8 >= number.size()) {
        return {Code::invalid_argument, "bit",
                "must be below " + std::to_string(8 * number.size())};
    }
    number[bit / 8] ^= std::byte{1} << (bit % 8);
    if (Status status = check_fields(record); !status.ok()) {
        return status;
    }
    state.bodies.edit(slot, [&](BodyRecord& body) { body = record; });
    derive_from_mass(state, slot);
    return {};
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
