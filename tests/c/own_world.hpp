// A world that is made and read through the C API.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "isostep.h"
#include "isostep/scene.hpp"

namespace isostep {

/// One of the structs that may grow, with every default.
template <class T>
T sized() {
    T value{};
    value.struct_size = sizeof(T);
    return value;
}

inline void must(IsostepStatus status) { EXPECT_EQ(status, ISOSTEP_OK) << isostep_last_error(); }

inline void expect_failure(IsostepStatus status, IsostepStatus wanted, const std::string& text) {
    EXPECT_EQ(status, wanted) << text;
    EXPECT_THAT(isostep_last_error(), ::testing::HasSubstr(text));
}

/// Seat 1 pushes a ball of 2 kg, 5 m above a floor whose top is at 0.5 m.
inline Scene ball_over_floor() {
    return {.bodies = {{.id = 1, .type = BodyType::static_body, .shapes = {{Box{{9, 0.5F, 9}}}}},
                       {.id = 2,
                        .name = "ball",
                        .position = {0, 5, 0},
                        .shapes = {{Sphere{0.5F}}},
                        .mass = 2}},
            .seats = {{1, 2, Controller{ForceController{.force = 10}}}}};
}

class OwnWorld {
public:
    explicit OwnWorld(const Scene& scene = ball_over_floor(), const IsostepRules* rules = nullptr) {
        const std::string bytes = encode_scene(scene);
        auto options = sized<IsostepWorldOptions>();
        options.scene = {bytes.data(), bytes.size()};
        options.rules = rules;
        must(isostep_world_create(&options, &handle_));
    }
    OwnWorld(const OwnWorld&) = delete;
    OwnWorld& operator=(const OwnWorld&) = delete;
    ~OwnWorld() { isostep_world_destroy(handle_); }

    operator IsostepWorld*() const { return handle_; }

    /// Asks for the count, and then for the list.
    template <class T>
    std::vector<T> list(IsostepStatus (*read)(IsostepWorld*, T*, size_t, size_t*)) const {
        std::size_t count = 0;
        read(handle_, nullptr, 0, &count);
        std::vector<T> items(count);
        must(read(handle_, items.data(), count, &count));
        return items;
    }

    std::string bytes(IsostepStatus (*read)(IsostepWorld*, void*, size_t, size_t*)) const {
        std::size_t count = 0;
        read(handle_, nullptr, 0, &count);
        std::string text(count, '\0');
        must(read(handle_, text.data(), count, &count));
        return text;
    }

    [[nodiscard]] IsostepBody body(std::uint32_t id) const {
        IsostepBody found{};
        must(isostep_world_body(handle_, id, &found));
        return found;
    }

    [[nodiscard]] std::uint64_t hash() const {
        std::uint64_t bits = 0;
        must(isostep_world_hash(handle_, &bits));
        return bits;
    }

private:
    IsostepWorld* handle_ = nullptr;
};

}  // namespace isostep
