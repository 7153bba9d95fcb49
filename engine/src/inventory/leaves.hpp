// A record as a flat list of its numbers and strings, each with its path.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "isostep/fields.hpp"

namespace isostep {

struct Leaf {
    enum class Kind : std::uint8_t {
        /// Stands before the leaves of a message that might have been absent.
        presence,
        boolean,
        natural,
        integer,
        real,
        text,
        bytes,
        asset_id,
    };

    std::string path;
    Kind kind;
    /// Within the record.
    std::span<std::byte> bytes{};
};

class LeafList {
public:
    template <class T>
    void add(T& value, const std::string& path, bool binary = false) {
        if constexpr (IsMessage<T>) {
            const std::string prefix = path.empty() ? path : path + ".";
            for_each_field<T>(
                [&](const auto& each) { add_field(each, value.*each.member, prefix); });
        } else if constexpr (IsNumber<T>) {
            leaves.push_back({path, kind_of<T>(), std::as_writable_bytes(std::span<T>(&value, 1))});
        } else if constexpr (IsOptional<T>) {
            if (value) {
                add_present(*value, path, binary);
            }
        } else if constexpr (std::is_same_v<T, std::string>) {
            add_bytes(value, path, binary ? Leaf::Kind::bytes : Leaf::Kind::text);
        } else if constexpr (std::is_same_v<T, std::array<std::uint8_t, 32>>) {
            add_bytes(value, path, Leaf::Kind::asset_id);
        } else {
            for (std::size_t i = 0; i < value.size(); ++i) {
                add_present(value[i], path + "[" + std::to_string(i) + "]", binary);
            }
        }
    }

    std::vector<Leaf> leaves;

private:
    template <class T>
    static constexpr Leaf::Kind kind_of() {
        if constexpr (std::is_same_v<T, bool>) {
            return Leaf::Kind::boolean;
        } else if constexpr (std::is_floating_point_v<T>) {
            return Leaf::Kind::real;
        } else {
            return std::is_signed_v<T> ? Leaf::Kind::integer : Leaf::Kind::natural;
        }
    }

    template <class T>
    void add_bytes(T& value, const std::string& path, Leaf::Kind kind) {
        leaves.push_back({path, kind, {reinterpret_cast<std::byte*>(value.data()), value.size()}});
    }

    template <class T>
    void add_present(T& value, const std::string& path, bool binary) {
        if constexpr (IsMessage<T>) {
            leaves.push_back({path, Leaf::Kind::presence});
        }
        add(value, path, binary);
    }

    template <class Owner, class T>
    void add_field(const Field<Owner, T>& each, T& value, const std::string& prefix) {
        add(value, prefix + each.name, each.allowed.binary);
    }

    template <class Owner, class Variant, std::size_t Count>
    void add_field(const OneOf<Owner, Variant, Count>& each, Variant& value,
                   const std::string& prefix) {
        std::visit(
            [&]<class T>(T& alternative) {
                if constexpr (!std::is_same_v<T, std::monostate>) {
                    add_present(alternative, prefix + each.names[value.index() - 1], false);
                }
            },
            value);
    }
};

/// In the order of the field lists. They point into the record.
template <IsMessage T>
std::vector<Leaf> leaves_of(T& record) {
    LeafList list;
    list.add(record, "");
    return std::move(list.leaves);
}

}  // namespace isostep
