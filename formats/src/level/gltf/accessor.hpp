// The numbers of a glTF accessor, however they are laid out.
#pragma once

#include "level/gltf/document.hpp"

namespace isostep::formats::gltf {

/// Any function may throw a `Refusal`.
class Accessor {
public:
    /// Each element must have `width` numbers: 1, 3 or 4.
    Accessor(Document& document, const Value& index, std::size_t width);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const Value& json() const { return json_; }

    /// The finite numbers of `count` elements from `first`.
    [[nodiscard]] std::vector<float> reals(std::size_t first, std::size_t count) const;
    [[nodiscard]] std::vector<float> reals() const { return reals(0, size_); }
    [[nodiscard]] std::vector<std::uint32_t> indices() const;

private:
    template <class T>
    std::vector<T> read(std::size_t first, std::size_t count) const;

    Document& document_;
    Value json_;
    std::size_t width_;
    std::size_t size_;
};

}  // namespace isostep::formats::gltf
