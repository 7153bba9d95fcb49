// Protobuf wire format for any type with a field list, through protozero.
//
// | Member                                | Protobuf type                                   |
// |---------------------------------------|-------------------------------------------------|
// | bool, enum, float, double             | the same; an enum's 0 means the member's default |
// | std::uint32_t, std::uint64_t          | uint32, uint64                                  |
// | std::int32_t, std::int64_t            | sint32, sint64                                  |
// | std::string                           | string or bytes                                 |
// | std::optional                         | optional, or a message whose presence matters   |
// | std::vector                           | repeated, packed if of numbers                  |
// | std::array of numbers                 | packed, of that length; bytes if of std::uint8_t |
// | std::variant                          | oneof                                           |
//
// An absent field keeps the member's default. So a value is left out only when both it and that
// default are all zero bits, which also keeps -0.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "isostep/fields.hpp"
#include "isostep/status.hpp"

namespace isostep::wire {

/// What to do with a field that the list lacks. What enters a simulation refuses it, since ignoring
/// it would be a silent desync. An envelope skips it, so that a newer peer may say more.
enum class Unknown : std::uint8_t { refuse, skip };

namespace detail {

template <IsMessage T>
T blank() {
    if constexpr (requires { T::blank(); }) {
        return T::blank();
    } else {
        return T{};
    }
}

/// The value of a fixed-width field, or of a varint.
template <IsNumber T>
std::uint64_t to_bits(T value) {
    if constexpr (std::is_floating_point_v<T>) {
        std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> bits = 0;
        std::memcpy(&bits, &value, sizeof(T));
        return bits;
    } else if constexpr (std::is_signed_v<T>) {
        return protozero::encode_zigzag64(value);
    } else {
        return static_cast<std::uint64_t>(value);
    }
}

template <class T>
bool is_zero(const T& value) {
    if constexpr (IsNumber<T>) {
        return to_bits(value) == 0;
    } else if constexpr (IsMessage<T>) {
        bool zero = true;
        for_each_field<T>([&](const auto& each) { zero = zero && is_zero(value.*each.member); });
        return zero;
    } else if constexpr (IsOptional<T>) {
        return !value.has_value();
    } else if constexpr (IsVariant<T>) {
        return value.index() == 0;
    } else if constexpr (IsArray<T>) {
        return std::all_of(value.begin(), value.end(), [](auto each) { return is_zero(each); });
    } else {
        return value.empty();
    }
}

template <IsMessage T>
void write_message(std::string& out, const T& message);

inline void write_key(std::string& out, std::uint32_t number, protozero::pbf_wire_type type) {
    protozero::add_varint_to_buffer(&out, (number << 3U) | static_cast<std::uint32_t>(type));
}

template <class T>
constexpr protozero::pbf_wire_type wire_type() {
    using Type = protozero::pbf_wire_type;
    if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? Type::fixed32 : Type::fixed64;
    } else {
        return IsNumber<T> ? Type::varint : Type::length_delimited;
    }
}

template <IsNumber T>
void write_number(std::string& out, T value) {
    const std::uint64_t bits = to_bits(value);
    if constexpr (std::is_floating_point_v<T>) {
        for (std::size_t i = 0; i < sizeof(T); ++i) {
            out.push_back(static_cast<char>(bits >> (8 * i)));
        }
    } else {
        protozero::add_varint_to_buffer(&out, bits);
    }
}

/// Writes what `body` appends as one field. Unlike protozero's sub-writer, it keeps an empty one.
template <class Body>
void write_delimited(std::string& out, std::uint32_t number, const Body& body) {
    write_key(out, number, protozero::pbf_wire_type::length_delimited);
    const std::size_t start = out.size();
    body();
    std::string length;
    protozero::add_varint_to_buffer(&length, out.size() - start);
    out.insert(start, length);
}

template <class T>
void write_value(std::string& out, std::uint32_t number, const T& value) {
    if constexpr (IsNumber<T>) {
        write_key(out, number, wire_type<T>());
        write_number(out, value);
    } else if constexpr (IsMessage<T>) {
        write_delimited(out, number, [&] { write_message(out, value); });
    } else if constexpr (IsOptional<T>) {
        if (value) {
            write_value(out, number, *value);
        }
    } else if constexpr (std::is_same_v<T, std::string>) {
        protozero::pbf_writer(out).add_bytes(number, value);
    } else if constexpr (std::is_same_v<typename T::value_type, std::uint8_t>) {
        write_delimited(out, number, [&] { out.append(value.begin(), value.end()); });
    } else if constexpr (IsNumber<typename T::value_type>) {
        write_delimited(out, number, [&] {
            for (const auto element : value) {
                write_number(out, element);
            }
        });
    } else {
        for (const auto& element : value) {
            write_value(out, number, element);
        }
    }
}

template <class Owner, class T>
void write_field(std::string& out, const Field<Owner, T>& each, const T& value, const T& absent) {
    if (!is_zero(value) || !is_zero(absent)) {
        write_value(out, each.number, value);
    }
}

template <class Owner, class Variant, std::size_t Count>
void write_field(std::string& out, const OneOf<Owner, Variant, Count>& each, const Variant& value,
                 const Variant& /*absent*/) {
    static_assert(std::variant_size_v<Variant> == Count + 1, "name every alternative");
    const auto number = static_cast<std::uint32_t>(each.first_number + value.index() - 1);
    std::visit(
        [&]<class T>(const T& alternative) {
            if constexpr (!std::is_same_v<T, std::monostate>) {
                write_value(out, number, alternative);
            }
        },
        value);
}

template <IsMessage T>
void write_message(std::string& out, const T& message) {
    const T absent = blank<T>();
    for_each_field<T>([&](const auto& each) {
        write_field(out, each, message.*each.member, absent.*each.member);
    });
}

inline Status malformed(std::string message) {
    return {Code::invalid_argument, "", std::move(message)};
}

template <IsMessage T>
Status read_message(protozero::pbf_reader reader, T& message, Unknown unknown);

template <IsNumber T>
Status from_varint(std::uint64_t bits, T& value) {
    if constexpr (std::is_signed_v<T>) {
        value = static_cast<T>(protozero::decode_zigzag64(bits));
    } else if (std::is_enum_v<T> && bits == 0) {
        return {};
    } else {
        value = static_cast<T>(bits);
    }
    return to_bits(value) == bits ? Status{} : malformed("is too large for its type");
}

template <class T>
Status read_value(protozero::pbf_reader& reader, T& value, Unknown unknown);

/// Numbers may arrive packed or one by one, as protobuf allows.
template <IsNumber T>
Status read_numbers(protozero::pbf_reader& reader, std::vector<T>& list, Unknown unknown) {
    if (reader.wire_type() != protozero::pbf_wire_type::length_delimited) {
        return read_value(reader, list.emplace_back(), unknown);
    }
    if constexpr (std::is_same_v<T, float>) {
        const auto packed = reader.get_packed_float();
        list.insert(list.end(), packed.begin(), packed.end());
    } else if constexpr (std::is_same_v<T, double>) {
        const auto packed = reader.get_packed_double();
        list.insert(list.end(), packed.begin(), packed.end());
    } else {
        for (const std::uint64_t bits : reader.get_packed_uint64()) {
            if (Status status = from_varint(bits, list.emplace_back()); !status.ok()) {
                return status;
            }
        }
    }
    return {};
}

template <IsNumber T, std::size_t Size>
Status read_array(protozero::pbf_reader& reader, std::array<T, Size>& array, Unknown unknown) {
    std::vector<T> list;
    if constexpr (std::is_same_v<T, std::uint8_t>) {
        const std::string bytes = reader.get_bytes();
        list.assign(bytes.begin(), bytes.end());
    } else if (Status status = read_numbers(reader, list, unknown); !status.ok()) {
        return status;
    }
    if (list.size() != Size) {
        return malformed("must have " + std::to_string(Size) + " elements");
    }
    std::copy(list.begin(), list.end(), array.begin());
    return {};
}

template <class T>
Status read_value(protozero::pbf_reader& reader, T& value, Unknown unknown) {
    if constexpr (IsOptional<T>) {
        return read_value(reader, value.emplace(), unknown);
    } else if constexpr (IsList<T>) {
        if constexpr (IsNumber<typename T::value_type>) {
            return read_numbers(reader, value, unknown);
        } else {
            const Status status = read_value(reader, value.emplace_back(), unknown);
            return status.ok() ? status : status.within("", value.size() - 1);
        }
    } else {
        if (reader.wire_type() != wire_type<T>()) {
            return malformed("has the wrong wire type");
        }
        if constexpr (IsMessage<T>) {
            return read_message(reader.get_message(), value, unknown);
        } else if constexpr (IsArray<T>) {
            return read_array(reader, value, unknown);
        } else if constexpr (std::is_same_v<T, std::string>) {
            value = reader.get_string();
        } else if constexpr (std::is_same_v<T, float>) {
            value = reader.get_float();
        } else if constexpr (std::is_same_v<T, double>) {
            value = reader.get_double();
        } else {
            return from_varint(reader.get_uint64(), value);
        }
        return {};
    }
}

/// What reading one field of the bytes into one entry of a list came to.
struct Read {
    const char* name = nullptr;  ///< Null while no entry has matched.
    Status status;
};

template <class Owner, class T>
void read_field(protozero::pbf_reader& reader, const Field<Owner, T>& each, T& value,
                Unknown unknown, Read& read) {
    if (reader.tag() == each.number) {
        read = {each.name, read_value(reader, value, unknown)};
        // An element can take a hundred times its bytes in memory, so this cannot wait for the
        // check.
        if constexpr (IsList<T>) {
            if (value.size() > each.allowed.max_size) {
                read.status = malformed("has more elements than the limit of " +
                                        std::to_string(each.allowed.max_size));
            }
        }
    }
}

template <class Owner, class Variant, std::size_t Count>
void read_field(protozero::pbf_reader& reader, const OneOf<Owner, Variant, Count>& each,
                Variant& value, Unknown unknown, Read& read) {
    const std::uint32_t tag = reader.tag();
    [&]<std::size_t... I>(std::index_sequence<I...>) {
        ((tag == each.first_number + I
              ? void(read = {each.names[I],
                             read_value(reader, value.template emplace<I + 1>(), unknown)})
              : void()),
         ...);
    }(std::make_index_sequence<Count>{});
}

template <IsMessage T>
Status read_message(protozero::pbf_reader reader, T& message, Unknown unknown) {
    message = blank<T>();
    while (reader.next()) {
        Read read;
        for_each_field<T>([&](const auto& each) {
            if (read.name == nullptr) {
                read_field(reader, each, message.*each.member, unknown, read);
            }
        });
        if (read.name == nullptr) {
            if (unknown == Unknown::refuse) {
                return malformed("has the unknown field number " + std::to_string(reader.tag()));
            }
            reader.skip();
        } else if (!read.status.ok()) {
            return read.status.within(read.name);
        }
    }
    return {};
}

}  // namespace detail

template <IsMessage T>
std::string encode(const T& message) {
    std::string out;
    detail::write_message(out, message);
    return out;
}

template <IsMessage T>
Result<T> decode(std::string_view bytes, Unknown unknown = Unknown::refuse) {
    T message{};
    try {
        const protozero::pbf_reader reader(bytes.data(), bytes.size());
        if (Status status = detail::read_message(reader, message, unknown); !status.ok()) {
            return status;
        }
    } catch (const protozero::exception& error) {
        return detail::malformed(std::string("is not valid protobuf: ") + error.what());
    }
    return message;
}

}  // namespace isostep::wire
