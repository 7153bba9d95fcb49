// A glTF or GLB file: its JSON, and the bytes of its buffers and views.
//
// TinyGLTF is not used. Debian's refuses Draco and meshopt files, drops an empty object such as
// `"motion": {}`, and passes over a value of the wrong type in silence.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "level/gltf/value.hpp"
#include "level/level_builder.hpp"

namespace isostep::formats::gltf {

/// Any function may throw a `Refusal`. A buffer is read only when it is needed.
class Document {
public:
    explicit Document(LevelBuilder& builder);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    ~Document();

    /// Call it first.
    Status parse(std::string bytes);

    [[nodiscard]] const Value& root() const { return root_; }
    LevelBuilder& builder() { return builder_; }
    /// The bytes of the buffer view of that index, unpacked. They last as long as this does.
    std::string_view view(const Value& index);
    /// Whether so many more elements that have no buffer view are no more, in all, than its bytes.
    bool backs(std::size_t elements) { return (unbacked_ += elements) <= size_bytes_; }

private:
    /// Returns the JSON.
    std::string_view split_glb();
    void check_extensions();
    std::string_view buffer(const Value& index);
    std::string read_uri(const Value& uri);
    /// Of anything that has a `buffer`, a `byteOffset` and a `byteLength`.
    std::string_view stretch(const Value& owner);
    void count_bytes(std::size_t count, const Value& owner);

    LevelBuilder& builder_;
    std::string glb_;
    std::optional<std::string_view> glb_buffer_;
    std::unique_ptr<nlohmann::json> json_;
    Value root_;
    std::map<std::size_t, std::string> buffers_;
    std::map<std::size_t, std::string> unpacked_views_;
    /// Of the file and the buffers that have been read.
    std::size_t size_bytes_ = 0;
    std::size_t unbacked_ = 0;
};

}  // namespace isostep::formats::gltf
