#include "level/gltf/accessor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace isostep::formats::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "as glTF is");

struct Component {
    std::size_t size_bytes;
    double (*load)(const char*);
    /// What stands for 1 if it is normalised.
    double one;
    bool is_index;
};

template <class T>
constexpr Component component_of() {
    const auto load = [](const char* bytes) {
        T value{};
        std::memcpy(&value, bytes, sizeof value);
        return static_cast<double>(value);
    };
    return {sizeof(T), load, std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1.0,
            std::is_unsigned_v<T>};
}

Component component_of(const Value& type) {
    switch (type.count()) {
        case 5120:
            return component_of<std::int8_t>();
        case 5121:
            return component_of<std::uint8_t>();
        case 5122:
            return component_of<std::int16_t>();
        case 5123:
            return component_of<std::uint16_t>();
        case 5125:
            return component_of<std::uint32_t>();
        case 5126:
            return component_of<float>();
        default:
            type.refuse(fmt::format("is {}, which is no type of glTF's", type.count()));
    }
}

/// Elements in a buffer view, all of which lie within it.
class Elements {
public:
    /// `owner` has a `bufferView` and a `byteOffset`.
    Elements(Document& document, const Value& owner, const Component& component, std::size_t width,
             std::size_t count)
        : component_(component), bytes_(document.view(owner["bufferView"])) {
        const std::size_t element_bytes = width * component.size_bytes;
        const Value stride =
            owner["bufferView"].item_of(document.root()["bufferViews"])["byteStride"];
        stride_ = stride.count(0) == 0 ? element_bytes : stride.count();
        if (stride_ < element_bytes || stride_ > 256) {
            stride.refuse(
                fmt::format("must be from {} to 256 for {}", element_bytes, owner.place()));
        }
        const std::size_t start = owner["byteOffset"].count(0);
        const std::size_t end = start + (count == 0 ? 0 : (count - 1) * stride_ + element_bytes);
        if (end > bytes_.size()) {
            owner.refuse(
                fmt::format("has {} elements that end at byte {}, but its buffer view has only {}",
                            count, end, bytes_.size()));
        }
        bytes_.remove_prefix(start);
    }

    [[nodiscard]] double at(std::size_t element, std::size_t part = 0) const {
        return component_.load(&bytes_[element * stride_ + part * component_.size_bytes]);
    }

private:
    Component component_;
    std::string_view bytes_;
    std::size_t stride_ = 0;
};

Component index_component_of(const Value& type) {
    const Component component = component_of(type);
    if (!component.is_index) {
        type.refuse("must be an unsigned type, for indices");
    }
    return component;
}

}  // namespace

Accessor::Accessor(Document& document, const Value& index, std::size_t width)
    : document_(document),
      json_(index.item_of(document.root()["accessors"])),
      width_(width),
      size_(json_["count"].count()) {
    static_cast<void>(json_["type"].choice({width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}));
    if (json_["bufferView"]) {
        static_cast<void>(
            Elements(document, json_, component_of(json_["componentType"]), width, size_));
    } else if (!document.backs(size_)) {
        json_["count"].refuse(fmt::format("is {}, and no buffer view backs that", size_));
    }
}

template <class T>
std::vector<T> Accessor::read(std::size_t first, std::size_t count) const {
    const Value type = json_["componentType"];
    const Component component =
        std::is_integral_v<T> ? index_component_of(type) : component_of(type);
    const bool is_normalised = std::is_floating_point_v<T> && json_["normalized"].flag();
    const Value sparse = json_["sparse"];
    const std::size_t changes = sparse ? sparse["count"].count() : 0;
    // Three indices cost as much as a vertex.
    document_.builder().count_vertices(count * width_ / 3 + changes);

    std::vector<T> numbers(count * width_);
    const auto take = [&](const Elements& from, std::size_t element, std::size_t to) {
        for (std::size_t part = 0; part < width_; ++part) {
            const double number = from.at(element, part);
            if (!std::isfinite(number)) {
                json_.refuse(fmt::format("has a number that is not finite, in element {}", to));
            }
            numbers[(to - first) * width_ + part] =
                static_cast<T>(is_normalised ? std::max(number / component.one, -1.0) : number);
        }
    };
    if (json_["bufferView"]) {
        const Elements base(document_, json_, component, width_, size_);
        for (std::size_t element = first; element < first + count; ++element) {
            take(base, element, element);
        }
    }
    if (sparse) {
        const Elements places(document_, sparse["indices"],
                              index_component_of(sparse["indices"]["componentType"]), 1, changes);
        const Elements values(document_, sparse["values"], component, width_, changes);
        for (std::size_t change = 0; change < changes; ++change) {
            const auto element = static_cast<std::size_t>(places.at(change));
            if (element >= size_) {
                sparse["indices"].refuse(
                    fmt::format("names element {} of only {}", element, size_));
            }
            if (element >= first && element < first + count) {
                take(values, change, element);
            }
        }
    }
    return numbers;
}

std::vector<float> Accessor::reals(std::size_t first, std::size_t count) const {
    if (first + count > size_) {
        json_["count"].refuse(
            fmt::format("is {}, but element {} is used", size_, first + count - 1));
    }
    return read<float>(first, count);
}

std::vector<std::uint32_t> Accessor::indices() const { return read<std::uint32_t>(0, size_); }

}  // namespace isostep::formats::gltf
