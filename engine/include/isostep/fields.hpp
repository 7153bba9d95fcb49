// Field lists. A type names its members once, in a static `fields()`, with the numbers and names of
// proto/. Encoding, decoding, checking and hashing all walk that list.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace isostep {

/// What a field may hold. The bounds apply to a number, or to each number in a vector or list.
struct Allowed {
    double min = std::numeric_limits<double>::lowest();
    double max = std::numeric_limits<double>::max();
    /// The most elements of a list, or bytes of a string.
    std::size_t max_size = std::numeric_limits<std::size_t>::max();
    /// A string holds any bytes instead of UTF-8 text.
    bool binary = false;
};

constexpr Allowed between(double min, double max) { return {.min = min, .max = max}; }
constexpr Allowed plus_minus(double max) { return {.min = -max, .max = max}; }
constexpr Allowed up_to(std::size_t max_size) { return {.max_size = max_size}; }
constexpr Allowed bytes_up_to(std::size_t max_size) {
    return {.max_size = max_size, .binary = true};
}

template <class Owner, class T>
struct Field {
    std::uint32_t number;
    const char* name;
    T Owner::* member;
    Allowed allowed;
};

template <class Owner, class T>
constexpr Field<Owner, T> field(std::uint32_t number, const char* name, T Owner::* member,
                                Allowed allowed = {}) {
    return {number, name, member, allowed};
}

/// A `std::variant` that starts with `std::monostate`, as a protobuf oneof. Its other alternatives
/// take consecutive field numbers.
template <class Owner, class T, std::size_t Count>
struct OneOf {
    std::uint32_t first_number;
    std::array<const char*, Count> names;
    T Owner::* member;
    bool required = true;
};

template <class Owner, class T, class... Names>
constexpr OneOf<Owner, T, sizeof...(Names)> one_of(std::uint32_t first_number, T Owner::* member,
                                                   Names... names) {
    return {first_number, {names...}, member};
}

template <class Owner, class T, std::size_t Count>
constexpr OneOf<Owner, T, Count> or_unset(OneOf<Owner, T, Count> entry) {
    entry.required = false;
    return entry;
}

/// What `fields()` returns. Every file that includes these headers compiles every list, and this
/// costs a small part of what `std::tuple` does.
template <class... Entries>
struct FieldList {
    static constexpr std::size_t size = 0;

    template <class Visitor>
    constexpr void for_each(const Visitor& /*visit*/) const {}
};

template <class First, class... Rest>
struct FieldList<First, Rest...> {
    static constexpr std::size_t size = 1 + sizeof...(Rest);
    First first;
    FieldList<Rest...> rest;

    constexpr FieldList(First head, Rest... tail) : first(head), rest(tail...) {}

    template <class Visitor>
    constexpr void for_each(const Visitor& visit) const {
        visit(first);
        rest.for_each(visit);
    }
};

template <class... Entries>
FieldList(Entries...) -> FieldList<Entries...>;

// What a member may be, beside std::string.
template <class T>
concept IsNumber = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept IsOptional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept IsList = std::is_same_v<T, std::vector<typename T::value_type>>;
template <class T>
concept IsArray = std::is_same_v<T, std::array<typename T::value_type, std::tuple_size<T>::value>>;
template <class T>
concept IsVariant = std::is_same_v<std::variant_alternative_t<0, T>, std::monostate>;
template <class T>
concept IsMessage = requires { T::fields(); };

template <IsMessage T>
inline constexpr auto field_list = T::fields();

/// Calls `visit` with each `Field` and `OneOf` of `T`, in the order of its list.
template <IsMessage T, class Visitor>
constexpr void for_each_field(const Visitor& visit) {
    field_list<T>.for_each(visit);
}

}  // namespace isostep
