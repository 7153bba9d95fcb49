// Bits for systems could not say "not with any of these", so each kind of filter gets a bit.
#include "level/gltf/filters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace isostep::formats::gltf {
namespace {

using Systems = std::set<std::string>;

constexpr std::size_t max_kinds = 1024;

Systems systems_in(const Value& list) {
    Systems systems;
    for (const Value& each : list.items()) {
        systems.emplace(each.text());
    }
    return systems;
}

bool share(const Systems& first, const Systems& second) {
    return std::ranges::any_of(first,
                               [&](const std::string& each) { return second.contains(each); });
}

bool admits(const FilterKind& kind, const FilterKind& other) {
    return (kind.with.empty() || other.own.empty() || share(other.own, kind.with)) &&
           !share(other.own, kind.not_with);
}

}  // namespace

std::map<std::string, Filter> convert_filters(LevelBuilder& builder,
                                              const std::map<std::string, Value>& used) {
    std::map<FilterKind, std::vector<std::string>> places;
    for (const auto& [place, json] : used) {
        places[{systems_in(json["collisionSystems"]), systems_in(json["collideWithSystems"]),
                systems_in(json["notCollideWithSystems"])}]
            .push_back(place);
        if (places.size() > max_kinds) {
            json.refuse(fmt::format("makes more than {} kinds of collision filter", max_kinds));
        }
    }
    FilterBits& bits = builder.filter_bits();
    const auto clashes_with = [](const FilterKind& kind) {
        return [&kind](const auto& other) {
            return !admits(kind, other.first) || !admits(other.first, kind);
        };
    };
    for (const auto& [kind, unused] : places) {
        if (!bits.contains(kind) && (std::ranges::any_of(places, clashes_with(kind)) ||
                                     std::ranges::any_of(bits, clashes_with(kind)))) {
            if (bits.size() == 63) {
                throw Refusal{
                    "", "has more than 63 kinds of collision filter, with the levels before it"};
            }
            bits.emplace(kind, std::uint64_t{1} << (63 - bits.size()));
        }
    }
    std::map<std::string, Filter> filters;
    for (const auto& [kind, its_places] : places) {
        Filter filter{.category = bits.contains(kind) ? bits.at(kind) : 1};
        for (const auto& other : bits) {
            filter.mask &= clashes_with(kind)(other) ? ~other.second : filter.mask;
        }
        for (const std::string& place : its_places) {
            filters[place] = filter;
        }
    }
    return filters;
}

}  // namespace isostep::formats::gltf
