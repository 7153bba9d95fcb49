// Holds a field list against its message in proto/, and against its own type's members.
#pragma once

#include <google/protobuf/descriptor.h>
#include <gtest/gtest.h>

#include <set>
#include <string>

#include "isostep/wire.hpp"

namespace isostep {
namespace descriptor_match {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

struct AnyMember {
    template <class T>
    operator T() const;
};

/// The number of members of an aggregate: the most initialisers that it takes.
template <class T, class... Members>
constexpr std::size_t member_count() {
    if constexpr (requires { T{Members{}..., AnyMember{}}; }) {
        return member_count<T, Members..., AnyMember>();
    } else {
        return sizeof...(Members);
    }
}

template <IsNumber T>
constexpr FieldDescriptor::Type type_of_number() {
    if constexpr (std::is_enum_v<T>) {
        return FieldDescriptor::TYPE_ENUM;
    } else if constexpr (std::is_same_v<T, bool>) {
        return FieldDescriptor::TYPE_BOOL;
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? FieldDescriptor::TYPE_FLOAT : FieldDescriptor::TYPE_DOUBLE;
    } else if constexpr (std::is_signed_v<T>) {
        return sizeof(T) == 4 ? FieldDescriptor::TYPE_SINT32 : FieldDescriptor::TYPE_SINT64;
    } else {
        return sizeof(T) <= 4 ? FieldDescriptor::TYPE_UINT32 : FieldDescriptor::TYPE_UINT64;
    }
}

/// What the list says of one field.
struct Listed {
    std::uint32_t number = 0;
    const char* name = "";
    FieldDescriptor::Type type = FieldDescriptor::TYPE_MESSAGE;
    bool repeated = false;
    bool in_oneof = false;
    /// Absent and zero mean different things.
    bool needs_presence = false;
    void (*match_message)(const Descriptor&) = nullptr;
};

template <IsMessage T>
void match(const Descriptor& descriptor);

template <class T>
Listed describe(Listed listed) {
    if constexpr (IsNumber<T>) {
        listed.type = type_of_number<T>();
    } else if constexpr (IsMessage<T>) {
        listed.match_message = match<T>;
    } else if constexpr (IsOptional<T>) {
        listed.needs_presence = true;
        return describe<typename T::value_type>(listed);
    } else if constexpr (sizeof(typename T::value_type) == 1 && !IsList<T>) {
        listed.type = FieldDescriptor::TYPE_BYTES;
    } else {
        listed.repeated = true;
        return describe<typename T::value_type>(listed);
    }
    return listed;
}

inline void match_field(const Descriptor& descriptor, const Listed& listed) {
    SCOPED_TRACE(descriptor.full_name() + "." + listed.name);
    const FieldDescriptor* field = descriptor.FindFieldByNumber(static_cast<int>(listed.number));
    ASSERT_NE(field, nullptr);
    EXPECT_EQ(field->name(), listed.name);
    EXPECT_EQ(field->is_repeated(), listed.repeated);
    EXPECT_EQ(field->is_packed(), field->is_packable());
    EXPECT_EQ(field->real_containing_oneof() != nullptr, listed.in_oneof);
    EXPECT_TRUE(field->has_presence() || !listed.needs_presence) << "must be optional";
    // A std::string holds text, bytes, or a message that is encoded already.
    const bool delimited = field->type() == FieldDescriptor::TYPE_STRING ||
                           field->type() == FieldDescriptor::TYPE_MESSAGE;
    ASSERT_TRUE(field->type() == listed.type ||
                (delimited && listed.type == FieldDescriptor::TYPE_BYTES));
    if (listed.match_message != nullptr) {
        listed.match_message(*field->message_type());
    }
}

template <class Owner, class T>
void list_field(const Field<Owner, T>& each, std::vector<Listed>& all) {
    Listed listed{each.number, each.name};
    if constexpr (std::is_arithmetic_v<T>) {
        listed.needs_presence = wire::detail::blank<Owner>().*each.member != T{};
    }
    all.push_back(describe<T>(listed));
}

template <class Owner, class... Alternatives, std::size_t Count>
void list_field(const OneOf<Owner, std::variant<std::monostate, Alternatives...>, Count>& each,
                std::vector<Listed>& all) {
    std::uint32_t index = 0;
    ((all.push_back(describe<Alternatives>({.number = each.first_number + index,
                                            .name = each.names[index],
                                            .in_oneof = true,
                                            .needs_presence = true})),
      ++index),
     ...);
}

template <IsMessage T>
void match(const Descriptor& descriptor) {
    std::vector<Listed> all;
    std::set<std::ptrdiff_t> offsets;
    [[maybe_unused]] const T object{};
    for_each_field<T>([&](const auto& each) {
        list_field(each, all);
        offsets.insert(reinterpret_cast<const char*>(&(object.*each.member)) -
                       reinterpret_cast<const char*>(&object));
    });
    if constexpr (std::is_aggregate_v<T>) {
        EXPECT_EQ(offsets.size(), member_count<T>())
            << descriptor.full_name() << " has an unlisted member";
    }
    EXPECT_EQ(static_cast<int>(all.size()), descriptor.field_count()) << descriptor.full_name();
    for (const Listed& listed : all) {
        match_field(descriptor, listed);
    }
}

}  // namespace descriptor_match

/// Checks `T` and all the messages within it. The generated code of `full_name` must be linked in.
template <IsMessage T>
void expect_matches_descriptor(const std::string& full_name) {
    const auto* descriptor =
        google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(full_name);
    ASSERT_NE(descriptor, nullptr) << full_name;
    descriptor_match::match<T>(*descriptor);
}

}  // namespace isostep
