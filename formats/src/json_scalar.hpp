// One JSON number, string or boolean, stored in a protobuf field of any type.
#pragma once

#include <google/protobuf/message.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "isostep/status.hpp"

namespace isostep::formats {

struct JsonScalar {
    enum class Kind : std::uint8_t { number, string, boolean };

    Kind kind = Kind::number;
    /// As written; for a string, without its quotes and escapes.
    std::string_view text{};
};

/// Sets the field, or appends to a repeated one. A failure has only a message.
Status store(const JsonScalar& value, google::protobuf::Message& message,
             const google::protobuf::FieldDescriptor& field);

/// What one value of the field must be, such as "a number".
std::string describe_type(const google::protobuf::FieldDescriptor& field);
/// The value as an error shows it.
std::string describe(const JsonScalar& value);

/// Whether the word is one of the spellings of NaN or infinity.
bool names_non_finite(std::string_view word);

}  // namespace isostep::formats
