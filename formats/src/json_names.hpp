// The ways in which a file may spell a key or an enum's value, and the help for a wrong one.
#pragma once

#include <google/protobuf/descriptor.h>

#include <string>
#include <string_view>

namespace isostep::formats {

/// By its snake_case or camelCase name. Null if there is none.
const google::protobuf::FieldDescriptor* find_field(const google::protobuf::Descriptor& type,
                                                    std::string_view key);

/// Names the key that was probably meant or, if none is near, all of them.
std::string suggest_key(const google::protobuf::Descriptor& type, std::string_view key);

/// By its full name, `BODY_TYPE_STATIC`, or its short one, `static`, in any letter case, or by its
/// number. Null if there is none.
const google::protobuf::EnumValueDescriptor* find_enum_value(
    const google::protobuf::EnumDescriptor& type, std::string_view text);

/// The short names, with commas between them.
std::string list_enum_values(const google::protobuf::EnumDescriptor& type);

}  // namespace isostep::formats
