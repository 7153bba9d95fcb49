// A state as plain lists of records, with nothing derived: what a snapshot holds.
#pragma once

#include <vector>

#include "isostep/format_versions.hpp"
#include "isostep/world.hpp"
#include "state/records.hpp"

namespace isostep {

struct State;

struct SnapshotContents {
    std::uint32_t format_version = 0;
    std::uint32_t simulation_version = 0;
    Hash hash = 0;
    HeaderRecord header{};
    // Each list is in the order of its keys.
    std::vector<BodyRecord> bodies{};
    std::vector<NameRecord> names{};
    std::vector<ShapeRecord> shapes{};
    std::vector<SeatState> seats{};
    std::vector<TargetRecord> targets{};
    std::vector<ProxyRecord> proxies{};
    std::vector<PairRecord> pairs{};
    std::vector<ContactRecord> contacts{};
    std::vector<AssetRecord> assets{};
    std::vector<JointDef> joints{};
    std::vector<JointLoadRecord> joint_loads{};
    std::vector<OverlapRecord> overlaps{};
    GameState game{};
    /// Of all the bytes before this field, which comes last.
    std::array<std::uint8_t, 8> checksum{};

    static constexpr std::uint32_t proxies_field = 10;
    static constexpr std::uint32_t pairs_field = 11;
    static constexpr std::uint32_t contacts_field = 12;
    static constexpr std::uint32_t assets_field = 13;
    static constexpr std::uint32_t joint_loads_field = 15;
    static constexpr std::uint32_t checksum_field = 100;

    static constexpr auto fields() {
        using R = SnapshotContents;
        return FieldList{
            field(1, "format_version", &R::format_version),
            field(2, "simulation_version", &R::simulation_version),
            field(3, "hash", &R::hash),
            field(4, "header", &R::header),
            field(5, "bodies", &R::bodies, up_to(limits::max_bodies)),
            field(6, "names", &R::names),
            field(7, "shapes", &R::shapes, up_to(limits::max_shapes)),
            field(8, "seats", &R::seats, up_to(limits::max_seats)),
            field(9, "targets", &R::targets),
            field(proxies_field, "proxies", &R::proxies),
            field(pairs_field, "pairs", &R::pairs),
            field(contacts_field, "contacts", &R::contacts),
            field(assets_field, "assets", &R::assets),
            field(14, "joints", &R::joints, up_to(limits::max_joints)),
            field(joint_loads_field, "joint_loads", &R::joint_loads, up_to(limits::max_joints)),
            field(16, "overlaps", &R::overlaps),
            field(17, "game", &R::game),
            field(checksum_field, "checksum", &R::checksum)};
    }
};

SnapshotContents contents_of(const State& state, SnapshotAssets assets = SnapshotAssets::carried);

}  // namespace isostep
