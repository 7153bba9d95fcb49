// The reader against protobuf's own JSON printer and parser, on any message and any text.
#include "json_reader.hpp"

#include <google/protobuf/util/json_util.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <bit>
#include <cmath>
#include <random>

#include "isostep/v1/scene.pb.h"

namespace isostep::formats {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;

template <class Real, class Bits>
Real finite(Bits bits) {
    const auto number = std::bit_cast<Real>(bits);
    return std::isfinite(number) ? number : Real{1};
}

void fill(pb::Message& message, std::mt19937_64& random);

void fill_singular(pb::Message& message, const Field* field, std::mt19937_64& random) {
    const pb::Reflection& access = *message.GetReflection();
    const std::uint64_t bits = random();
    const auto low = static_cast<std::uint32_t>(bits);
    switch (field->cpp_type()) {
        case Field::CPPTYPE_FLOAT:
            access.SetFloat(&message, field, finite<float>(low));
            break;
        case Field::CPPTYPE_DOUBLE:
            access.SetDouble(&message, field, finite<double>(bits));
            break;
        case Field::CPPTYPE_INT32:
            access.SetInt32(&message, field, static_cast<std::int32_t>(low));
            break;
        case Field::CPPTYPE_INT64:
            access.SetInt64(&message, field, static_cast<std::int64_t>(bits));
            break;
        case Field::CPPTYPE_UINT32:
            access.SetUInt32(&message, field, low);
            break;
        case Field::CPPTYPE_UINT64:
            access.SetUInt64(&message, field, bits);
            break;
        case Field::CPPTYPE_BOOL:
            access.SetBool(&message, field, bits % 2 == 0);
            break;
        case Field::CPPTYPE_ENUM: {
            const pb::EnumDescriptor& type = *field->enum_type();
            const int index = static_cast<int>(low >> 1U) % type.value_count();
            access.SetEnum(&message, field, type.value(index));
            break;
        }
        case Field::CPPTYPE_STRING:
            access.SetString(&message, field, "é\"/*\n" + std::to_string(bits));
            break;
        case Field::CPPTYPE_MESSAGE:
            fill(*access.MutableMessage(&message, field), random);
            break;
    }
}

/// Sets about half of the fields, at every level.
void fill(pb::Message& message, std::mt19937_64& random) {
    const pb::Descriptor& type = *message.GetDescriptor();
    for (int i = 0; i < type.field_count(); ++i) {
        const Field* field = type.field(i);
        if (field->is_repeated()) {
            while (field->message_type() != nullptr && random() % 3 != 0) {
                fill(*message.GetReflection()->AddMessage(&message, field), random);
            }
        } else if (random() % (field->real_containing_oneof() == nullptr ? 2 : 6) == 0) {
            fill_singular(message, field, random);
        }
    }
}

template <class T>
T random_message(std::uint64_t seed) {
    std::mt19937_64 random(seed);
    T message;
    fill(message, random);
    return message;
}

std::string print(const pb::Message& message, bool snake_case) {
    pb::util::JsonPrintOptions options;
    options.add_whitespace = true;
    options.preserve_proto_field_names = snake_case;
    std::string json;
    RC_ASSERT(pb::util::MessageToJsonString(message, &json, options).ok());
    return json;
}

template <class T>
void reads_back(std::uint64_t seed, bool snake_case) {
    const T original = random_message<T>(seed);
    std::string json = print(original, snake_case);
    T read;
    RC_ASSERT(!make_strict_json(json).has_value());
    RC_ASSERT(read_json(json, {}, read).value_or(TextError{}).message == "");
    RC_ASSERT(read.SerializeAsString() == original.SerializeAsString());
}

TEST(JsonReader, ReadsBackAnySceneThatProtobufPrints) {
    EXPECT_TRUE(rc::check(reads_back<v1::Scene>));
}

TEST(JsonReader, ReadsBytesAsBase64) { EXPECT_TRUE(rc::check(reads_back<v1::Input>)); }

// Each lies so near the middle between two floats that a double cannot tell on which side.
TEST(JsonReader, RoundsAFloatAsProtobufsParserDoes) {
    for (const std::string number :
         {"1.00000005960464478", "7.038531e-26", "16777217.0000000001"}) {
        const std::string json = R"({"radius": )" + number + "}";
        v1::Sphere ours;
        v1::Sphere theirs;
        ASSERT_FALSE(read_json(json, {}, ours).has_value());
        ASSERT_TRUE(pb::util::JsonStringToMessage(json, &theirs).ok());
        EXPECT_EQ(ours.radius(), theirs.radius()) << number;
    }
}

TEST(JsonReader, ADamagedFileIsReadOrGetsALineWithinIt) {
    EXPECT_TRUE(rc::check([](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const std::string whole = print(random_message<v1::Scene>(seed), true);
        for (int attempt = 0; attempt < 20; ++attempt) {
            std::string json = whole;
            constexpr std::string_view damage = "{}[],:\"\\/*-.e0n \n\xFF";
            json.replace(random() % json.size(), random() % 4, 1, damage[random() % damage.size()]);
            v1::Scene scene;
            std::optional<TextError> error = make_strict_json(json);
            error = error ? error : read_json(json, {}, scene);
            if (error) {
                RC_ASSERT(!error->message.empty());
                RC_ASSERT(error->line <= line_at(json, json.size()));
            }
        }
    }));
}

}  // namespace
}  // namespace isostep::formats
