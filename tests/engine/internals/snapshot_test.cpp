// Snapshots whose checksum is right and whose records are not, and the hash's reach over the
// records.
#include "snapshot/snapshot.hpp"

#include <gtest/gtest.h>

#include <functional>

#include "engine/internals/busy_world.hpp"
#include "simulation.hpp"
#include "snapshot/rebuild.hpp"
#include "snapshot/validation.hpp"

namespace isostep {
namespace {

using Bytes = std::span<std::byte>;

/// Lists the memory of every number in `value`, and the first byte of every string.
template <class T>
void list_numbers(T& value, std::vector<Bytes>& all) {
    if constexpr (IsMessage<T>) {
        for_each_field<T>([&](const auto& each) { list_numbers(value.*each.member, all); });
    } else if constexpr (IsOptional<T>) {
        if (value) {
            list_numbers(*value, all);
        }
    } else if constexpr (IsVariant<T>) {
        std::visit([&](auto& chosen) { list_numbers(chosen, all); }, value);
    } else if constexpr (IsNumber<T>) {
        all.push_back(std::as_writable_bytes(std::span(&value, 1)));
    } else if constexpr (!std::is_same_v<T, std::monostate>) {
        for (auto& element : value) {
            list_numbers(element, all);
        }
    }
}

/// Every number of one record of each kind, and of a mesh and a contact on it.
std::vector<Bytes> numbers_of(SnapshotContents& contents) {
    std::vector<Bytes> all;
    list_numbers(contents.header, all);
    list_numbers(contents.bodies.at(0), all);
    list_numbers(contents.names.at(0), all);
    list_numbers(contents.shapes.at(0), all);
    list_numbers(contents.seats.at(0), all);
    list_numbers(contents.targets.at(0), all);
    list_numbers(contents.proxies.at(0), all);
    list_numbers(contents.pairs.at(0), all);
    list_numbers(contents.contacts.at(0), all);
    list_numbers(contents.contacts.back(), all);
    list_numbers(contents.shapes.at(contents.shapes.size() - 3), all);
    list_numbers(contents.joints.at(0), all);
    list_numbers(contents.joint_loads.at(0), all);
    list_numbers(contents.overlaps.at(0), all);
    return all;
}

class SnapshotRecords : public ::testing::Test {
public:
    World world = busy_world();
    SnapshotContents contents = *decode_snapshot(world.snapshot());
};

TEST_F(SnapshotRecords, AChangeToAnyFieldIsRefusedEvenWithTheRightChecksum) {
    const Hash before = world.hash();
    ASSERT_TRUE(world.load(encode_snapshot(contents)).ok());
    for (const Bytes number : numbers_of(contents)) {
        number[0] ^= std::byte{1};
        EXPECT_EQ(world.load(encode_snapshot(contents)).code, Code::data_loss);
        number[0] ^= std::byte{1};
    }
    EXPECT_EQ(world.hash(), before);
}

TEST_F(SnapshotRecords, WildValuesThatPassTheChecksStepToAStateThatLoads) {
    int stepped = 0;
    for (const Bytes number : numbers_of(contents)) {
        if (number.size() < 4) {
            continue;
        }
        // The top bit of a float's exponent.
        number.back() ^= std::byte{0x40};
        Simulation simulation;
        if (validate(contents).ok() &&
            rebuild(contents, simulation.asset_sources(), 0, simulation).ok()) {
            step(simulation);
            step(simulation);
            const Status status = world.load(encode_snapshot(contents_of(simulation.state)));
            EXPECT_TRUE(status.ok()) << status.to_string();
            ++stepped;
        }
        number.back() ^= std::byte{0x40};
    }
    EXPECT_GT(stepped, 50);
}

TEST_F(SnapshotRecords, RecordsThatDoNotFitTogetherAreNamed) {
    using Contents = SnapshotContents;
    const std::vector<std::pair<std::string, std::function<void(Contents&)>>> faults{
        {"snapshot.bodies[1]", [](Contents& c) { c.bodies[1].id = c.bodies[0].id; }},
        {"snapshot.bodies[0].rotation", [](Contents& c) { c.bodies[0].rotation.w = 3; }},
        {"snapshot.bodies[0].mass", [](Contents& c) { c.bodies[0].mass = 0; }},
        {"snapshot.shapes[0].body_id", [](Contents& c) { c.bodies.erase(c.bodies.begin()); }},
        {"snapshot.shapes[3].kind", [](Contents& c) { c.assets.clear(); }},
        {"snapshot.assets[0]", [](Contents& c) { c.assets[0].content.back() ^= 1; }},
        {"snapshot.proxies", [](Contents& c) { c.proxies.pop_back(); }},
        {"snapshot.seats[0].body_id", [](Contents& c) { c.seats[0].body_id = 999; }},
        {"snapshot.shapes[0].source", [](Contents& c) { c.shapes[0].child = 1; }},
        {"snapshot.joints[0].body_b", [](Contents& c) { c.joints[0].body_b = 999; }},
        {"snapshot.joints[0]", [](Contents& c) { c.joints[0].body_b = 102; }},
        {"snapshot.joint_loads", [](Contents& c) { c.joint_loads.pop_back(); }},
        {"snapshot.overlaps[0]", [](Contents& c) { c.overlaps[0].shape_a = 0; }},
        {"snapshot.contacts[0].manifold", [](Contents& c) { c.contacts = {c.contacts.back()}; }},
        {"snapshot.contacts[0]", [](Contents& c) { c.contacts[0].material = 1; }},
        {"snapshot.pairs[0]", [](Contents& c) { c.pairs = {c.contacts[0].pair}; }},
        {"snapshot.contacts[0]", [](Contents& c) { c.contacts[0].pair.shape_b = 77; }},
        {"snapshot.contacts[1]",
         [](Contents& c) {
             c.contacts.erase(c.contacts.begin(), c.contacts.end() - 2);
             c.contacts[1].color = c.contacts[0].color;
         }},
        {"snapshot.format_version", [](Contents& c) { c.format_version = 2; }}};
    for (const auto& [field, alter] : faults) {
        Contents altered = contents;
        alter(altered);
        const Status status = world.load(encode_snapshot(altered));
        EXPECT_EQ(status.field, field) << status.message;
    }
}

TEST_F(SnapshotRecords, OneOfAnotherSimulationVersionKeepsItsDurableStateAndRunsOn) {
    contents.simulation_version = simulation_version + 1;
    // Warm records that this version would refuse.
    contents.proxies.pop_back();
    contents.pairs[0].body_a = 999;
    contents.contacts[0].color = 60;
    contents.contacts[0].point_count = 6;
    World loaded = *World::from_snapshot(encode_snapshot(contents));
    for (const Section section : {Section::header, Section::names, Section::shapes, Section::seats,
                                  Section::joints, Section::overlaps}) {
        EXPECT_EQ(loaded.hash(section), world.hash(section));
    }
    EXPECT_EQ(loaded.contacts().size(), world.contacts().size());
    ASSERT_FALSE(loaded.body(102)->awake);

    // The sleeping stack still wakes as one, and holds.
    ASSERT_TRUE(loaded.apply({{SetVelocity{101, Vec3{}}}}).ok());
    EXPECT_TRUE(loaded.body(102)->awake);
    while (loaded.tick() < 130) {
        loaded.step();
    }
    EXPECT_NEAR(loaded.body(102)->position.y, 2, 0.005);
    EXPECT_TRUE(World::from_snapshot(loaded.snapshot()).ok());
}

}  // namespace
}  // namespace isostep
