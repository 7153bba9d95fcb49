#include "message_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "json_names.hpp"

namespace isostep::formats {
namespace {

namespace pb = google::protobuf;

constexpr int vector_size = 3;
constexpr const char* wrong_vector_size = "must have exactly three numbers, [x, y, z]";

Status invalid(std::string message) { return {Code::invalid_argument, "", std::move(message)}; }

/// Whether the field's type is a message with a field for each letter of `axes`, and no more.
bool has_axes(const pb::FieldDescriptor& field, std::string_view axes) {
    const pb::Descriptor* type = field.message_type();
    std::string names;
    for (int i = 0; type != nullptr && i < type->field_count(); ++i) {
        names += type->field(i)->name();
    }
    return names == axes;
}

std::string describe_value(const pb::FieldDescriptor& field) {
    return has_axes(field, "xyz") ? "an object or [x, y, z]" : describe_type(field);
}

}  // namespace

MessageBuilder::MessageBuilder(pb::Message& root, const FileLimits& limits)
    : root_(&root), limits_(limits) {}

Status MessageBuilder::open_object() {
    if (levels_.empty()) {
        return push({.message = root_});
    }
    if (Status status = check_place("an object"); !status.ok()) {
        return status;
    }
    const Field& field = *levels_.back().field;
    if (field.message_type() == nullptr) {
        return invalid("must be " + describe_value(field) + ", not an object");
    }
    return open_child(Level::Kind::object);
}

Status MessageBuilder::open_list() {
    if (!levels_.empty()) {
        const Level& top = levels_.back();
        if (top.kind == Level::Kind::object && top.field->is_repeated()) {
            return push({.kind = Level::Kind::list, .message = top.message, .field = top.field});
        }
    }
    if (Status status = check_place("a list"); !status.ok()) {
        return status;
    }
    const Field& field = *levels_.back().field;
    if (has_axes(field, "xyzw")) {
        return invalid(R"(must be an object such as {"x": 0, "y": 0, "z": 0, "w": 1}, not a list: )"
                       "programs disagree on whether w comes first or last");
    }
    if (!has_axes(field, "xyz")) {
        return invalid("must be " + describe_value(field) + ", not a list");
    }
    return open_child(Level::Kind::vector);
}

Status MessageBuilder::close() {
    const Level& top = levels_.back();
    const bool too_short = top.kind == Level::Kind::vector && top.values_read < vector_size;
    levels_.pop_back();
    if (too_short) {
        return invalid(wrong_vector_size);
    }
    if (!levels_.empty()) {
        finish_value();
    }
    return {};
}

Status MessageBuilder::key(std::string_view name) {
    Level& top = levels_.back();
    const pb::Descriptor& type = *top.message->GetDescriptor();
    top.field = find_field(type, name);
    if (top.field == nullptr) {
        // As a number is shown: printable and cut short, with no quotes.
        unknown_key_ = name.empty() ? "\"\"" : describe({.text = name});
        return invalid("is an unknown key; " + suggest_key(type, name));
    }
    if (std::ranges::find(top.keys_seen, top.field) != top.keys_seen.end()) {
        return invalid("is given twice");
    }
    top.keys_seen.push_back(top.field);
    return {};
}

Status MessageBuilder::scalar(const JsonScalar& value) {
    if (Status status = check_place(describe(value)); !status.ok()) {
        return status;
    }
    const Level& top = levels_.back();
    if (top.field->message_type() != nullptr) {
        return invalid("must be " + describe_value(*top.field) + ", not " + describe(value));
    }
    Status status = store(value, *top.message, *top.field);
    if (status.ok()) {
        finish_value();
    }
    return status;
}

// Protobuf's JSON takes null for an absent field. But it is also what JavaScript writes for NaN and
// infinity, so for a real number it is an error instead of a silent default.
Status MessageBuilder::null() {
    if (!levels_.empty() && levels_.back().kind == Level::Kind::object) {
        const Field::CppType type = levels_.back().field->cpp_type();
        if (type == Field::CPPTYPE_FLOAT || type == Field::CPPTYPE_DOUBLE) {
            return invalid("must be a number, not null; leave the key out for its default");
        }
        finish_value();
        return {};
    }
    if (Status status = check_place("null"); !status.ok()) {
        return status;
    }
    return invalid("must be " + describe_value(*levels_.back().field) + ", not null");
}

std::string MessageBuilder::path() const {
    std::string path;
    const auto add_key = [&](std::string_view name) {
        path += path.empty() ? "" : ".";
        path += name;
    };
    for (const Level& level : levels_) {
        if (level.kind == Level::Kind::list) {
            path += fmt::format("[{}]", level.values_read);
        } else if (level.field != nullptr) {
            add_key(level.field->name());
        }
    }
    if (!unknown_key_.empty()) {
        add_key(unknown_key_);
    }
    return path;
}

Status MessageBuilder::check_place(const std::string& found) const {
    if (levels_.empty()) {
        return invalid("must be a JSON object, not " + found);
    }
    const Level& top = levels_.back();
    if (top.field == nullptr) {
        return invalid(wrong_vector_size);
    }
    if (top.field->is_repeated() && top.kind != Level::Kind::list) {
        return invalid("must be a list, not " + found);
    }
    if (const pb::OneofDescriptor* oneof = top.field->real_containing_oneof()) {
        const pb::Reflection& access = *top.message->GetReflection();
        if (const Field* other = access.GetOneofFieldDescriptor(*top.message, oneof)) {
            return invalid(fmt::format("cannot stand beside \"{}\": give one {} only",
                                       other->name(), oneof->name()));
        }
    }
    return {};
}

Status MessageBuilder::open_child(Level::Kind kind) {
    const Level& top = levels_.back();
    const pb::Reflection& access = *top.message->GetReflection();
    pb::Message* child = top.field->is_repeated() ? access.AddMessage(top.message, top.field)
                                                  : access.MutableMessage(top.message, top.field);
    const Field* first = kind == Level::Kind::vector ? child->GetDescriptor()->field(0) : nullptr;
    return push({.kind = kind, .message = child, .field = first});
}

Status MessageBuilder::push(Level level) {
    if (levels_.size() >= limits_.max_depth) {
        return invalid(fmt::format("is nested deeper than max_depth, {}", limits_.max_depth));
    }
    if (++containers_ > limits_.max_containers) {
        return invalid(fmt::format("makes more objects and lists than max_containers, {}",
                                   limits_.max_containers));
    }
    levels_.push_back(std::move(level));
    return {};
}

void MessageBuilder::finish_value() {
    Level& top = levels_.back();
    ++top.values_read;
    if (top.kind == Level::Kind::vector && top.values_read < vector_size) {
        top.field = top.message->GetDescriptor()->field(top.values_read);
    } else if (top.kind != Level::Kind::list) {
        top.field = nullptr;
    }
}

}  // namespace isostep::formats
