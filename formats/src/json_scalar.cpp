#include "json_scalar.hpp"

#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/wrappers.pb.h>

#include <cmath>
#include <limits>
#include <utility>

#include "isostep/printable.hpp"
#include "json_names.hpp"
#include "word_text.hpp"

namespace isostep::formats {
namespace {

namespace pb = google::protobuf;
using Kind = JsonScalar::Kind;

Status must_be(const std::string& rule, const JsonScalar& value) {
    return {Code::invalid_argument, "", fmt::format("must be {}, not {}", rule, describe(value))};
}

template <class T>
Result<T> to_real(const JsonScalar& value) {
    const Result<T> number = read_real<T>(value.text);
    return number.ok() ? number : must_be(number.status().message, value);
}

template <class T>
Result<T> to_integer(const JsonScalar& value) {
    std::string_view digits = trimmed(value.text);
    if (const std::size_t last = digits.find_last_not_of('0');
        last != std::string_view::npos && digits[last] == '.') {
        digits = digits.substr(0, last);
    }
    if (T exact = 0; read_whole(digits, exact) == std::errc{}) {
        return exact;
    }
    // An exponent, as in 1.2e3. Above 2^53 a double may have rounded to a neighbour.
    if (double real = 0; read_whole(value.text, real) == std::errc{} && std::abs(real) < 0x1p53 &&
                         real == std::trunc(real)) {
        if (const auto whole = static_cast<std::int64_t>(real); std::in_range<T>(whole)) {
            return static_cast<T>(whole);
        }
    }
    return must_be(fmt::format("a whole number from {} to {}", std::numeric_limits<T>::min(),
                               std::numeric_limits<T>::max()),
                   value);
}

Result<bool> to_bool(const JsonScalar& value) {
    const std::string word = lower_case(trimmed(value.text));
    if (word != "true" && word != "false") {
        return must_be("true or false", value);
    }
    return word == "true";
}

Result<int> to_enum(const JsonScalar& value, const pb::FieldDescriptor& field) {
    const pb::EnumValueDescriptor* found = find_enum_value(*field.enum_type(), trimmed(value.text));
    if (found == nullptr) {
        return must_be(describe_type(field), value);
    }
    return found->number();
}

Result<std::string> to_text(const JsonScalar& value, const pb::FieldDescriptor& field) {
    if (value.kind != Kind::string) {
        return must_be(describe_type(field), value);
    }
    if (field.type() != pb::FieldDescriptor::TYPE_BYTES) {
        return std::string(value.text);
    }
    // Protobuf's base64 decoder is public only through its JSON parser.
    pb::BytesValue bytes;
    if (value.text.find_first_of("\"\\") != std::string_view::npos ||
        !pb::util::JsonStringToMessage(fmt::format("\"{}\"", value.text), &bytes).ok()) {
        return must_be(describe_type(field), value);
    }
    return bytes.value();
}

struct Target {
    pb::Message* message;
    const pb::FieldDescriptor* field;

    template <class T>
    using Setter = void (pb::Reflection::*)(pb::Message*, const pb::FieldDescriptor*, T) const;

    template <class T>
    Status put(Result<T> value, Setter<T> set, Setter<T> add) const {
        if (!value.ok()) {
            return value.status();
        }
        const Setter<T> setter = field->is_repeated() ? add : set;
        (message->GetReflection()->*setter)(message, field, std::move(*value));
        return {};
    }
};

}  // namespace

Status store(const JsonScalar& value, pb::Message& message, const pb::FieldDescriptor& field) {
    using Field = pb::FieldDescriptor;
    using Access = pb::Reflection;
    const Target target{&message, &field};
    switch (field.cpp_type()) {
        case Field::CPPTYPE_FLOAT:
            return target.put(to_real<float>(value), &Access::SetFloat, &Access::AddFloat);
        case Field::CPPTYPE_DOUBLE:
            return target.put(to_real<double>(value), &Access::SetDouble, &Access::AddDouble);
        case Field::CPPTYPE_INT32:
            return target.put(to_integer<int32_t>(value), &Access::SetInt32, &Access::AddInt32);
        case Field::CPPTYPE_INT64:
            return target.put(to_integer<int64_t>(value), &Access::SetInt64, &Access::AddInt64);
        case Field::CPPTYPE_UINT32:
            return target.put(to_integer<uint32_t>(value), &Access::SetUInt32, &Access::AddUInt32);
        case Field::CPPTYPE_UINT64:
            return target.put(to_integer<uint64_t>(value), &Access::SetUInt64, &Access::AddUInt64);
        case Field::CPPTYPE_BOOL:
            return target.put(to_bool(value), &Access::SetBool, &Access::AddBool);
        case Field::CPPTYPE_ENUM:
            return target.put(to_enum(value, field), &Access::SetEnumValue, &Access::AddEnumValue);
        case Field::CPPTYPE_STRING:
            return target.put(to_text(value, field), &Access::SetString, &Access::AddString);
        case Field::CPPTYPE_MESSAGE:
            break;
    }
    return must_be(describe_type(field), value);
}

std::string describe_type(const pb::FieldDescriptor& field) {
    using Field = pb::FieldDescriptor;
    switch (field.cpp_type()) {
        case Field::CPPTYPE_FLOAT:
        case Field::CPPTYPE_DOUBLE:
            return "a number";
        case Field::CPPTYPE_BOOL:
            return "true or false";
        case Field::CPPTYPE_ENUM:
            return "one of " + list_enum_values(*field.enum_type());
        case Field::CPPTYPE_STRING:
            return field.type() == Field::TYPE_BYTES ? "base64 text" : "text in quotes";
        case Field::CPPTYPE_MESSAGE:
            return "an object";
        default:
            return "a whole number";
    }
}

std::string describe(const JsonScalar& value) {
    const std::string quoted = excerpt(value.text);
    return value.kind == Kind::string ? quoted : quoted.substr(1, quoted.size() - 2);
}

bool names_non_finite(std::string_view word) {
    double number = 0;
    return read_whole(word, number) == std::errc{} && !std::isfinite(number);
}

}  // namespace isostep::formats
