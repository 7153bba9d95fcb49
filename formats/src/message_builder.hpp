// Fills any protobuf message from JSON's events. It knows the message only through its descriptor,
// so a new field needs no code here.
#pragma once

#include <google/protobuf/message.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "isostep/scene_file.hpp"
#include "json_scalar.hpp"

namespace isostep::formats {

/// A failure has only a message, and `path()` then tells where it is. The first one is final.
class MessageBuilder {
public:
    MessageBuilder(google::protobuf::Message& root, const FileLimits& limits);

    Status open_object();
    Status open_list();
    Status close();
    Status key(std::string_view name);
    Status scalar(const JsonScalar& value);
    Status null();

    /// Of the value that comes next or, between the members of an object, of that object.
    [[nodiscard]] std::string path() const;

private:
    using Field = google::protobuf::FieldDescriptor;

    /// An object or a list that is still open.
    struct Level {
        enum class Kind : std::uint8_t {
            object,
            list,    ///< The elements of `field`.
            vector,  ///< `[x, y, z]` for the message's three fields.
        };

        Kind kind = Kind::object;
        google::protobuf::Message* message = nullptr;
        /// The field of `message` that takes the next value, if that is known.
        const Field* field = nullptr;
        int values_read = 0;
        std::vector<const Field*> keys_seen{};
    };

    /// Checks that one element or one singular value, described as `found`, may come next.
    [[nodiscard]] Status check_place(const std::string& found) const;
    Status open_child(Level::Kind kind);
    Status push(Level level);
    void finish_value();

    google::protobuf::Message* root_;
    FileLimits limits_;
    std::vector<Level> levels_;
    std::size_t containers_ = 0;
    std::string unknown_key_;
};

}  // namespace isostep::formats
