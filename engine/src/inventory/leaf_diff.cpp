#include "inventory/leaf_diff.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <map>

#include "assets/asset.hpp"
#include "tasks/float_environment.hpp"

namespace isostep {
namespace {

using Kind = Leaf::Kind;

/// Of a longer text, only the size is shown.
constexpr std::size_t max_text_bytes = 256;

std::string_view text_of(const Leaf& leaf) {
    return {reinterpret_cast<const char*>(leaf.bytes.data()), leaf.bytes.size()};
}

/// Of a number.
template <class T>
T read(const Leaf& leaf) {
    T value{};
    std::memcpy(&value, leaf.bytes.data(), std::min(sizeof(value), leaf.bytes.size()));
    return value;
}

std::uint64_t sign_bit(const Leaf& leaf) { return std::uint64_t{1} << (8 * leaf.bytes.size() - 1); }

double real_of(const Leaf& leaf) {
    return leaf.bytes.size() == sizeof(float) ? read<float>(leaf) : read<double>(leaf);
}

/// The fewest digits that read back the same. Emscripten has no `to_chars` for this.
std::string decimal(const Leaf& leaf) {
    const double value = real_of(leaf);
    std::array<char, 32> text{};
    for (int digits = 6; digits <= std::numeric_limits<double>::max_digits10; ++digits) {
        std::snprintf(text.data(), text.size(), "%.*g", digits, value);
        if (value == (leaf.bytes.size() == sizeof(float) ? std::strtof(text.data(), nullptr)
                                                         : std::strtod(text.data(), nullptr))) {
            break;
        }
    }
    // The program's locale may have a decimal comma.
    std::replace(text.begin(), text.end(), ',', '.');
    return text.data();
}

/// Numbers in the order of their values, with neighbours 1 apart.
std::uint64_t rank_of(const Leaf& leaf) {
    const auto bits = read<std::uint64_t>(leaf);
    const std::uint64_t sign = sign_bit(leaf);
    if (leaf.kind == Kind::real) {
        return (bits & sign) != 0 ? sign - (bits ^ sign) : sign + bits;
    }
    return leaf.kind == Kind::integer ? bits ^ sign : bits;
}

FieldValue value_of(const Leaf& leaf) {
    const auto number = [&](std::string text) {
        return FieldValue{std::move(text),
                          to_hex(read<std::uint64_t>(leaf)).substr(16 - 2 * leaf.bytes.size())};
    };
    switch (leaf.kind) {
        case Kind::presence:
            return {"present"};
        case Kind::boolean:
            return number(read<std::uint8_t>(leaf) != 0 ? "true" : "false");
        case Kind::natural:
            return number(std::to_string(read<std::uint64_t>(leaf)));
        case Kind::integer:
            return number(
                std::to_string(static_cast<std::int64_t>(rank_of(leaf) - sign_bit(leaf))));
        case Kind::real:
            return number(decimal(leaf));
        case Kind::asset_id:
            return {id_of(read<AssetKey>(leaf))};
        case Kind::text:
            if (check_text(text_of(leaf), max_text_bytes).ok()) {
                return {std::string(text_of(leaf))};
            }
            break;
        case Kind::bytes:
            break;
    }
    return {std::to_string(leaf.bytes.size()) + " bytes"};
}

bool is_number(const Leaf& leaf) {
    return leaf.kind == Kind::natural || leaf.kind == Kind::integer ||
           (leaf.kind == Kind::real && !std::isnan(real_of(leaf)));
}

/// Either leaf may be null.
Difference differing(Difference entity, const Leaf* first, const Leaf* second) {
    entity.field = (first != nullptr ? first : second)->path;
    entity.first = first != nullptr ? std::optional(value_of(*first)) : std::nullopt;
    entity.second = second != nullptr ? std::optional(value_of(*second)) : std::nullopt;
    if (first != nullptr && second != nullptr && is_number(*first) && is_number(*second)) {
        entity.ulps = std::max(rank_of(*first), rank_of(*second)) -
                      std::min(rank_of(*first), rank_of(*second));
    }
    return entity;
}

Difference first_differing_byte(const Difference& entity, const Leaf& first, const Leaf& second) {
    const auto index =
        static_cast<std::size_t>(std::mismatch(first.bytes.begin(), first.bytes.end(),
                                               second.bytes.begin(), second.bytes.end())
                                     .first -
                                 first.bytes.begin());
    const auto byte_of = [&](const Leaf& leaf) {
        return Leaf{leaf.path + "[" + std::to_string(index) + "]", Kind::natural,
                    leaf.bytes.subspan(index, index < leaf.bytes.size() ? 1 : 0)};
    };
    const Leaf a = byte_of(first);
    const Leaf b = byte_of(second);
    return differing(entity, a.bytes.empty() ? nullptr : &a, b.bytes.empty() ? nullptr : &b);
}

/// Calls `visit(leaf, its namesake or null)`, but not within a message that `others` lacks.
template <class Visit>
void match(const std::vector<Leaf>& leaves, const std::vector<Leaf>& others, const Visit& visit) {
    std::map<std::string_view, const Leaf*> by_path;
    for (const Leaf& other : others) {
        by_path.emplace(other.path, &other);
    }
    std::string lacking = "?";
    for (const Leaf& leaf : leaves) {
        if (leaf.path.compare(0, lacking.size(), lacking) == 0) {
            continue;
        }
        const auto found = by_path.find(leaf.path);
        lacking = found == by_path.end() ? leaf.path + "." : lacking;
        visit(leaf, found == by_path.end() ? nullptr : found->second);
    }
}

}  // namespace

std::vector<Difference> diff_leaves(const std::vector<Leaf>& first, const std::vector<Leaf>& second,
                                    const Difference& entity) {
    const FloatEnvironment environment;
    std::vector<Difference> found;
    match(first, second, [&](const Leaf& own, const Leaf* other) {
        if (other == nullptr) {
            found.push_back(differing(entity, &own, nullptr));
        } else if (text_of(own) != text_of(*other)) {
            found.push_back(own.kind == Kind::bytes ? first_differing_byte(entity, own, *other)
                                                    : differing(entity, &own, other));
        }
    });
    match(second, first, [&](const Leaf& own, const Leaf* other) {
        if (other == nullptr) {
            found.push_back(differing(entity, nullptr, &own));
        }
    });
    return found;
}

}  // namespace isostep
