// The keys become the fields of a message, so that the scene file's reader serves.
#include "isostep/settings_file.hpp"

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>

#include <memory>
#include <sstream>

#include "json_reader.hpp"

namespace isostep {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptorProto;

const pb::Descriptor& describe(const std::map<std::string, SettingKind>& keys,
                               pb::DescriptorPool& pool) {
    pb::FileDescriptorProto file;
    file.set_name("settings");
    pb::DescriptorProto& message = *file.add_message_type();
    message.set_name("Settings");
    for (const auto& [name, kind] : keys) {
        Field& field = *message.add_field();
        field.set_name(name);
        field.set_number(message.field_size());
        field.set_label(kind == SettingKind::texts ? Field::LABEL_REPEATED : Field::LABEL_OPTIONAL);
        field.set_type(Field::TYPE_STRING);
        if (kind == SettingKind::count || kind == SettingKind::flag) {
            field.set_type(kind == SettingKind::count ? Field::TYPE_UINT64 : Field::TYPE_BOOL);
        }
    }
    return *pool.BuildFile(file)->message_type(0);
}

std::vector<std::string> values_of(const pb::Message& message, const pb::FieldDescriptor* field) {
    const pb::Reflection& reflection = *message.GetReflection();
    if (field->is_repeated()) {
        const auto texts = reflection.GetRepeatedFieldRef<std::string>(message, field);
        return {texts.begin(), texts.end()};
    }
    switch (field->type()) {
        case pb::FieldDescriptor::TYPE_UINT64:
            return {std::to_string(reflection.GetUInt64(message, field))};
        case pb::FieldDescriptor::TYPE_BOOL:
            return {reflection.GetBool(message, field) ? "true" : "false"};
        default:
            return {reflection.GetString(message, field)};
    }
}

template <class Prepare>
Result<std::string> read_text(const std::filesystem::path& path, const Prepare& prepare) {
    Result<std::string> text = formats::read_bytes(path, max_settings_bytes);
    if (Status status = text.ok()
                            ? formats::check_size(path.string(), text->size(), max_settings_bytes)
                            : text.status();
        !status.ok()) {
        return status;
    }
    const std::optional<formats::TextError> error = prepare(*text);
    return error ? formats::status_of(path.string(), *error) : text;
}

}  // namespace

Result<SettingValues> read_settings(const std::filesystem::path& path,
                                    const std::map<std::string, SettingKind>& keys) {
    const Result<std::string> json = read_text(path, formats::make_strict_json);
    if (!json.ok()) {
        return json.status();
    }
    pb::DescriptorPool pool;
    pb::DynamicMessageFactory factory;
    const std::unique_ptr<pb::Message> message(factory.GetPrototype(&describe(keys, pool))->New());
    if (const std::optional<formats::TextError> error = formats::read_json(*json, {}, *message)) {
        return formats::status_of(path.string(), *error);
    }
    std::vector<const pb::FieldDescriptor*> given;
    message->GetReflection()->ListFields(*message, &given);
    SettingValues values;
    for (const pb::FieldDescriptor* field : given) {
        values.emplace(field->name(), values_of(*message, field));
    }
    return values;
}

Result<std::vector<std::string>> read_lines(const std::filesystem::path& path) {
    if (std::error_code absent; !std::filesystem::exists(path, absent)) {
        return Status{Code::not_found, "",
                      "cannot be read: there is no such file. Its name is not shown, in case that "
                      "is the secret itself"};
    }
    const Result<std::string> text = read_text(path, formats::decode_text);
    if (!text.ok()) {
        return text.status();
    }
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    constexpr const char* blanks = " \t\r";
    std::istringstream stream(
        text->substr(text->starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);) {
        line.erase(line.find_last_not_of(blanks) + 1);
        lines.push_back(line.erase(0, line.find_first_not_of(blanks)));
    }
    return lines;
}

}  // namespace isostep
