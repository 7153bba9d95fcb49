// Field lists. A type names its members once, in a static `fields()`, with the numbers and names of
// proto/. Encoding, decoding, checking and hashing all walk that list.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <tuple>
#include <utility>

namespace isostep {

/// What a field may hold. The bounds apply to a number, or to each number in a vector or list.
struct Rule {
    double min = std::numeric_limits<double>::lowest();
    double max = std::numeric_limits<double>::max();
    /// The most elements of a list, or bytes of a string.
    std::size_t max_size = std::numeric_limits<std::size_t>::max();
    /// A string holds any bytes instead of UTF-8 text.
    bool binary = false;
};

constexpr Rule between(double min, double max) { return {.min = min, .max = max}; }
constexpr Rule plus_minus(double max) { return {.min = -max, .max = max}; }
constexpr Rule up_to(std::size_t max_size) { return {.max_size = max_size}; }
constexpr Rule bytes_up_to(std::size_t max_size) { return {.max_size = max_size, .binary = true}; }

template <class Owner, class T>
struct Field {
    std::uint32_t number;
    const char* name;
    T Owner::* member;
    Rule rule;
};

template <class Owner, class T>
constexpr Field<Owner, T> field(std::uint32_t number, const char* name, T Owner::* member,
                                Rule rule = {}) {
    return {number, name, member, rule};
}

/// A `std::variant` that starts with `std::monostate`, as a protobuf oneof. Its other alternatives
/// take consecutive field numbers.
template <class Owner, class Variant, std::size_t Count>
struct OneOf {
    std::uint32_t first_number;
    std::array<const char*, Count> names;
    Variant Owner::* member;
};

template <class Owner, class Variant, class... Names>
constexpr OneOf<Owner, Variant, sizeof...(Names)> one_of(std::uint32_t first_number,
                                                         Variant Owner::* member, Names... names) {
    return {first_number, {names...}, member};
}

template <class T>
concept Message = requires { T::fields(); };

template <Message T>
inline constexpr auto field_list = T::fields();

template <Message T>
inline constexpr std::size_t field_count = std::tuple_size_v<decltype(T::fields())>;

/// Calls `visit` with each `Field` and `OneOf` of `T`, in the order of its list.
template <Message T, class Visitor>
constexpr void for_each_field(const Visitor& visit) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
        (visit(std::get<I>(field_list<T>)), ...);
    }(std::make_index_sequence<field_count<T>>{});
}

}  // namespace isostep
