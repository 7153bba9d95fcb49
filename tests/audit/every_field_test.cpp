// One bit of every hashed field of every type is flipped in a replica, and the report must name it.
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "audit/hearing.hpp"
#include "isostep/rules.hpp"
#include "isostep/testing.hpp"
#include "snapshot/contents.hpp"
#include "targets/playground.hpp"

namespace isostep::test {
namespace {

using Paths = std::set<std::string>;

/// Every number and string that a value of this type may have, from the field lists alone.
template <class T>
void add_paths(const std::string& path, Paths& paths);

template <class Owner, class T>
void add_paths(const Field<Owner, T>& each, const std::string& path, Paths& paths) {
    add_paths<T>(path + "." + each.name, paths);
}

template <class Owner, class... Kinds, std::size_t Count>
void add_paths(const OneOf<Owner, std::variant<std::monostate, Kinds...>, Count>& each,
               const std::string& path, Paths& paths) {
    std::size_t index = 0;
    (add_paths<Kinds>(path + "." + each.names.at(index++), paths), ...);
}

template <class T>
void add_paths(const std::string& path, Paths& paths) {
    if constexpr (IsMessage<T>) {
        for_each_field<T>([&](const auto& each) { add_paths(each, path, paths); });
    } else if constexpr (IsOptional<T> || IsList<T> || IsArray<T>) {
        add_paths<typename T::value_type>(path, paths);
    } else {
        paths.insert(path);
    }
}

/// Of the sections, as `bodies.position.x`.
Paths all_hashed_paths() {
    Paths paths;
    for_each_field<SnapshotContents>([&](const auto& each) {
        if (section_from_name(each.name)) {
            add_paths(each, "", paths);
        }
    });
    return paths;
}

std::string without_indices(std::string path) {
    for (std::size_t open = 0; (open = path.find('[')) != std::string::npos;) {
        path.erase(open, path.find(']', open) + 1 - open);
    }
    return path;
}

std::string path_of(const testing::FieldAddress& address) {
    return "." + std::string(section_name(address.section)) + "." + without_indices(address.field);
}

/// Gives every absent part a value.
template <class T>
void fill(T& value) {
    if constexpr (IsMessage<T>) {
        for_each_field<T>([&](const auto& each) { fill(value.*each.member); });
    } else if constexpr (IsOptional<T>) {
        if (!value) {
            value.emplace();
        }
        if constexpr (std::is_same_v<T, std::optional<Spring>>) {
            value->frequency = 2;
        } else if constexpr (std::is_same_v<T, std::optional<float>>) {
            value = 1;
        }
        fill(*value);
    }
}

/// They keep a kinematic target, a seat's input and game data in the state after every tick.
class Busy : public Rules {
public:
    [[nodiscard]] RulesId id() const override { return {"busy", 1}; }
    void after_step(Game& game) const override {
        game.apply(SetKinematicTarget{playground_ids::paddle, Position{0, 1.2, 4}, Quat{}});
        game.apply(SetInput{1, {.data = "input"}});
    }
};

Scene scene_with_everything() {
    Scene scene = playground();
    scene.rules = "busy";
    scene.game_data = "score";
    scene.script.clear();
    scene.settings.can_sleep = false;
    scene.bodies[0].name = "terrain";
    scene.seats[0].player_id = "ann";
    scene.seats[0].data = "red";
    scene.seats[0].spawn = Spawn{playground_ids::walker};
    scene.bodies.push_back({.id = 40, .type = BodyType::static_body, .position = {0, 20, 0}});
    scene.bodies.push_back(
        {.id = 41, .position = {0, 19, 0}, .shapes = {{Sphere{0.5F}}}, .gravity_scale = 0});
    scene.settings.bounds.upper = {99, 99, 99};
    auto& vehicle = std::get<VehicleController>(scene.seats[2].controller->kind);
    vehicle.wheels = {{.position = {0, -0.2F, 0}}};
    fill(vehicle);
    fill(vehicle.wheels[0]);
    fill(std::get<CharacterController>(scene.seats[1].controller->kind));
    JointId id = 100;
    for (JointKind kind : joint_kinds()) {
        std::visit([](auto& each) { fill(each); }, kind);
        scene.joints.push_back({.id = id++, .body_a = 40, .body_b = 41, .kind = kind});
        scene.joints.back().break_force = scene.joints.back().break_torque = 1e12F;
    }
    return scene;
}

/// Flips a seeded bit of one field that has not had its turn, each time that it is called.
class Flipper {
public:
    void operator()(World& world) {
        last.reset();
        std::vector<testing::FieldAddress> fields = testing::hashed_fields(world);
        std::erase_if(fields, [&](const auto& each) { return !left.contains(path_of(each)); });
        if (fields.empty()) {
            return;
        }
        last = fields[random_() % fields.size()];
        left.erase(path_of(*last));
        // Below bit 3 an enum could become 0, which has a test of its own.
        for (auto bit = static_cast<std::uint32_t>(3 + random_() % 61);
             !testing::flip_bit(world, *last, bit).ok();) {
            bit = bit < 8 ? 0 : 3 + bit / 8 % 5;
        }
    }

    Paths left = all_hashed_paths();
    std::optional<testing::FieldAddress> last;

private:
    std::mt19937_64 random_{1};
};

TEST(EveryField, AFlippedBitIsReportedWithItsTickEntityAndField) {
    const Busy rules;
    ASSERT_EQ(World::create(scene_with_everything(), {.rules = &rules}).status().to_string(), "ok");
    Hearing hearing(scene_with_everything(), &rules);
    hearing.step(40);
    Flipper flipper;
    const std::size_t field_count = flipper.left.size();
    hearing.join({.execution = {.rules = &rules}, .before_hash = std::ref(flipper)});
    for (hearing.step(); flipper.last; hearing.step()) {
        const testing::FieldAddress& flipped = *flipper.last;
        SCOPED_TRACE(path_of(flipped));
        const DesyncReport report = hearing.report();
        hearing.filed.clear();
        EXPECT_EQ(report.tick, hearing.room.world().tick());
        EXPECT_EQ(report.diagnosis.cause, Cause::outside_change);
        ASSERT_FALSE(report.diagnosis.differences.empty());
        const Difference& lead = report.diagnosis.differences.front();
        EXPECT_EQ(lead.section, section_name(flipped.section));
        EXPECT_EQ(
            lead.entity,
            difference_of(flipped.section, flipped.key, Inventory(hearing.room.world())).entity);
        EXPECT_THAT(lead.field,
                    ::testing::AnyOf(flipped.field, ::testing::StartsWith(flipped.field + "[")));
    }
    // A state never has a joint's anchor, and a name has no id of its own. A result ends the match,
    // and is flipped in the tests of the diff.
    std::erase_if(flipper.left,
                  [](const std::string& path) { return path.starts_with(".joints.anchor."); });
    EXPECT_THAT(flipper.left, ::testing::UnorderedElementsAre(".names.body_id", ".game.result"));
    RecordProperty("fields", static_cast<int>(field_count));
}

}  // namespace
}  // namespace isostep::test
