#include "json_names.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "word_text.hpp"

namespace isostep::formats {
namespace {

namespace pb = google::protobuf;

/// Levenshtein's distance: the fewest letters to insert, delete or replace.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
        }
    }
    return row.back();
}

/// `static` for `BODY_TYPE_STATIC` of `BodyType`.
std::string short_name(const pb::EnumValueDescriptor& value) {
    std::string prefix;
    for (const char letter : value.type()->name()) {
        prefix += absl::ascii_isupper(letter) && !prefix.empty() ? "_" : "";
        prefix += letter;
    }
    prefix = lower_case(prefix) + "_";
    const std::string name = lower_case(value.name());
    return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

}  // namespace

const pb::FieldDescriptor* find_field(const pb::Descriptor& type, std::string_view key) {
    for (int i = 0; i < type.field_count(); ++i) {
        const pb::FieldDescriptor* field = type.field(i);
        if (key == field->name() || key == field->json_name()) {
            return field;
        }
    }
    return nullptr;
}

std::string suggest_key(const pb::Descriptor& type, std::string_view key) {
    constexpr std::size_t max_compared_bytes = 64;
    const std::string wanted = lower_case(key.substr(0, max_compared_bytes));
    std::size_t least_distance = (wanted.size() / 2) + 1;
    std::string nearest;
    std::string all;
    for (int i = 0; i < type.field_count(); ++i) {
        const std::string name(type.field(i)->name());
        const pb::Descriptor* inner =
            type.field(i)->is_repeated() ? nullptr : type.field(i)->message_type();
        if (inner != nullptr && find_field(*inner, key) != nullptr && least_distance > 0) {
            least_distance = 0;
            nearest = name + "." + std::string(key);
        }
        all += (i == 0 ? "" : ", ") + name;
        const std::size_t distance = edit_distance(wanted, name);
        if (distance < least_distance) {
            least_distance = distance;
            nearest = name;
        }
    }
    if (all.empty()) {
        return "this object takes none";
    }
    return nearest.empty() ? "the keys here are " + all : "did you mean \"" + nearest + "\"?";
}

const pb::EnumValueDescriptor* find_enum_value(const pb::EnumDescriptor& type,
                                               std::string_view text) {
    const std::string wanted = lower_case(text);
    for (int i = 0; i < type.value_count(); ++i) {
        const pb::EnumValueDescriptor* value = type.value(i);
        if (wanted == short_name(*value) || wanted == lower_case(value->name()) ||
            wanted == std::to_string(value->number())) {
            return value;
        }
    }
    return nullptr;
}

std::string list_enum_values(const pb::EnumDescriptor& type) {
    std::string all;
    for (int i = 0; i < type.value_count(); ++i) {
        if (const std::string name = short_name(*type.value(i)); name != "unspecified") {
            all += (all.empty() ? "" : ", ") + name;
        }
    }
    return all;
}

}  // namespace isostep::formats
