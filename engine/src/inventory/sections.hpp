// What differs from one section to the next: the type of its records, their place and their keys.
#pragma once

#include <span>

#include "isostep/inventory.hpp"
#include "snapshot/contents.hpp"

namespace isostep {

/// Calls `visit` with a span of the section's records.
template <class Visit>
decltype(auto) visit_section(const SnapshotContents& contents, Section section,
                             const Visit& visit) {
    switch (section) {
        case Section::header:
            return visit(std::span(&contents.header, 1));
        case Section::bodies:
            return visit(std::span(contents.bodies));
        case Section::names:
            return visit(std::span(contents.names));
        case Section::shapes:
            return visit(std::span(contents.shapes));
        case Section::seats:
            return visit(std::span(contents.seats));
        case Section::targets:
            return visit(std::span(contents.targets));
        case Section::proxies:
            return visit(std::span(contents.proxies));
        case Section::pairs:
            return visit(std::span(contents.pairs));
        case Section::contacts:
            return visit(std::span(contents.contacts));
        case Section::joints:
            return visit(std::span(contents.joints));
        case Section::joint_loads:
            return visit(std::span(contents.joint_loads));
        case Section::overlaps:
            return visit(std::span(contents.overlaps));
        case Section::game:
            break;
    }
    return visit(std::span(&contents.game, 1));
}

constexpr EntityKey spread(std::uint32_t id) { return {id}; }

constexpr EntityKey spread(std::uint64_t shape) {
    return {static_cast<std::uint32_t>(shape >> 32U), static_cast<std::uint32_t>(shape)};
}

constexpr EntityKey spread(const PairKey& pair, std::uint32_t manifold = 0) {
    const EntityKey a = spread(pair.first);
    const EntityKey b = spread(pair.second);
    return {a.id, a.number, b.id, b.number, manifold};
}

constexpr EntityKey spread(const ContactKey& contact) {
    return spread(contact.first, contact.second);
}

/// The header and the game have none.
template <class Record>
EntityKey entity_key(const Record& record) {
    if constexpr (requires { key_of(record); }) {
        return spread(key_of(record));
    } else {
        return {};
    }
}

}  // namespace isostep
