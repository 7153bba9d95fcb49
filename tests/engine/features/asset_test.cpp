#include <gmock/gmock.h>

#include <thread>

#include "observed.hpp"
#include "targets/playground.hpp"

namespace isostep::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

BodyDef body_of(ShapeDef shape, BodyType type = BodyType::dynamic) {
    return {.id = 1, .type = type, .shapes = {std::move(shape)}};
}

MassProperties mass_of(const ShapeDef& shape) {
    return make_world(space, {body_of(shape)}).mass_properties(1).value();
}

Status refusal_of(const ShapeDef& shape) {
    return World::create({.bodies = {body_of(shape)}}).status();
}

TEST(Geometry, ACylinderAndAConeHaveTheMassOfTheirPolygons) {
    const double base = 8 * std::sin(2 * pi / 16) * 0.25;
    EXPECT_NEAR(mass_of({Cylinder{0.5F, 1, 16}}).mass, 1000 * base * 2, 0.01);
    const MassProperties cone = mass_of({Cone{0.5F, 1, 16}});
    EXPECT_NEAR(cone.mass, 1000 * base * 2 / 3, 0.01);
    EXPECT_TRUE(near(cone.center_of_mass, {0, -0.5, 0}, 1e-5));
    EXPECT_NEAR(mass_of({Cone{0.5F, 1, 16, 0.25F}}).mass, 1000 * base * 2 * 1.75 / 3, 0.01);
}

TEST(Geometry, AScaleStretchesAndMirrors) {
    const MassProperties plain = mass_of({Cone{0.5F, 1}});
    const MassProperties stretched = mass_of({.geometry = Cone{0.5F, 1}, .scale = {2, -3, 0.5F}});
    EXPECT_NEAR(stretched.mass, 3 * plain.mass, 0.01);
    EXPECT_TRUE(near(stretched.center_of_mass, {0, 1.5, 0}, 1e-4));
    EXPECT_FLOAT_EQ(mass_of({.geometry = Box{{1, 1, 1}}, .scale = {-1, 2, 3}}).mass, 48'000);
    EXPECT_FLOAT_EQ(mass_of({.geometry = Capsule{1, 1}, .scale = {2, 2, 2}}).mass,
                    mass_of({Capsule{2, 2}}).mass);
}

TEST(Geometry, AScaledCompoundWeighsAsItsChildrenDoAsShapes) {
    const Quat quarter = turn({0, 1, 0}, pi / 2);
    const MassProperties whole = mass_of(
        {.geometry = dumbbell(), .position = {0, 1, 0}, .rotation = quarter, .scale = {2, 2, 2}});
    const BodyDef parts{
        .id = 1,
        .shapes = {
            {Sphere{0.5F}, {0, 1, 0.8F}},
            {.geometry = Box{{0.4F, 0.4F, 0.4F}}, .position = {0, 1, -0.8F}, .density = 3000},
            {Cylinder{0.16F, 0.8F, 6}, {0, 1, 0}, {0.5F, 0.5F, 0.5F, 0.5F}}}};
    const MassProperties expected = make_world(space, {parts}).mass_properties(1).value();
    EXPECT_NEAR(whole.mass, expected.mass, 0.01);
    EXPECT_TRUE(near(whole.center_of_mass, expected.center_of_mass, 1e-5));
    EXPECT_NEAR(whole.inertia.xx, expected.inertia.xx, 0.01);
    EXPECT_NEAR(whole.inertia.zz, expected.inertia.zz, 0.01);
}

TEST(Geometry, ACompoundOfHundredsLandsFlatAndSleeps) {
    Compound raft;
    for (int i = 0; i < 400; ++i) {
        const int row = i / 20;
        raft.children.push_back(
            {Box{{0.1F, 0.1F, 0.1F}},
             {0.2F * static_cast<float>(i % 20), 0, 0.2F * static_cast<float>(row)}});
    }
    World world =
        make_world(earth, {ground(), {.id = 1, .position = {0, 0.3, 0}, .shapes = {{raft}}}});
    step_until_asleep(world, 120);
    EXPECT_TRUE(near(state(world, 1).position, {0, 0.1, 0}, 0.005));
    EXPECT_EQ(world.contacts().size(), 400U);
}

TEST(Geometry, WhatCannotBeIsRefusedByName) {
    const std::pair<ShapeDef, const char*> cases[]{
        {{.geometry = Sphere{1}, .scale = {1, 2, 1}}, "scale"},
        {{.geometry = Box{{1, 1, 1}}, .scale = {2, 0, 0}}, "scale"},
        {{.geometry = Box{{1000, 1, 1}}, .scale = {1000, 1, 1}}, "scale"},
        {{.geometry = Cone{0.01F, 1}, .scale = {0.001F, 1, 1}}, "scale"},
        {{.geometry = dumbbell(), .scale = {1, 1, -1}}, "scale"},
        {{Cylinder{1, 1, 2}}, "cylinder.sides"},
        {{Compound{}}, "compound.children"},
        {{Compound{{{Sphere{1}}, {Hull{{{}, {1, 0, 0}}}}}}}, "compound.children[1].hull.points"},
        {{Mesh{}}, "mesh"},
        {{AssetId("rock")}, "asset"}};
    for (const auto& [shape, field] : cases) {
        EXPECT_TRUE(blames(refusal_of(shape), Code::invalid_argument,
                           std::string("bodies[0].shapes[0].") + field));
    }
    EXPECT_TRUE(blames(refusal_of({groove()}), Code::invalid_argument, "bodies[0].type"));
    const Compound most{std::vector<CompoundChild>(limits::max_shapes_per_body, {Sphere{1}})};
    EXPECT_TRUE(blames(World::create({.bodies = {{.shapes = {{most}, {Sphere{1}}}}}}).status(),
                       Code::invalid_argument, "bodies[0].shapes[1]"));
}

TEST(Geometry, AFewBytesOfCommandsCannotAskForMillionsOfShapes) {
    AssetStore store;
    const AssetId most = must(store.add(
        {Compound{std::vector<CompoundChild>(limits::max_shapes_per_body, {Sphere{1}})}}));
    const Batch batch{std::vector<Command>(1000, BodyDef{.shapes = {{most}}})};
    EXPECT_TRUE(blames(check(batch, store).status(), Code::resource_exhausted, "commands[16]"));
}

TEST(Assets, AnIdIsTheSha256OfTheBytes) {
    // The first example of FIPS 180-4.
    EXPECT_EQ(asset_id_of("abc"),
              "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    AssetStore store;
    EXPECT_EQ(must(store.add({groove(), "any name"})), asset_id_of(encode_asset({groove()})));
}

TEST(Assets, WorldsOfOneStoreShareOneAssetForAsLongAsAnyHoldsIt) {
    AssetStore store;
    const AssetId id = must(store.add({groove()}));
    const Scene by_id{.bodies = {body_of({id}, BodyType::static_body)}};
    const Scene outright{.bodies = {body_of({groove()}, BodyType::static_body)}};
    Save save;
    {
        const World first = must(World::create(by_id, {.assets = &store}));
        World second = must(World::create(outright, {.assets = &store}));
        EXPECT_EQ(first.hash(), second.hash());
        EXPECT_EQ(first.assets(), second.assets());
        EXPECT_TRUE(store.drop(id));
        second.save(save);
    }
    EXPECT_THAT(save.assets(), ElementsAre(store.find(id)));
    save = {};
    EXPECT_EQ(store.find(id), nullptr);
    EXPECT_TRUE(blames(World::create(by_id, {.assets = &store}).status(), Code::not_found,
                       "bodies[0].shapes[0].asset"));
}

TEST(Assets, ThreadsThatCookOneAssetAtOnceEndWithTheSame) {
    AssetStore store;
    std::array<AssetHandle, 4> cooked;
    {
        std::vector<std::jthread> threads;
        threads.reserve(cooked.size());
        for (AssetHandle& each : cooked) {
            threads.emplace_back([&] { each = must(store.cook(encode_asset({dumbbell()}))); });
        }
    }
    EXPECT_THAT(cooked, ::testing::Each(cooked[0]));
    EXPECT_EQ(info_of(*cooked[0]).child_count, 3U);
}

TEST(Assets, AFrameThatNamesOneThatIsNotHereIsRefusedWholeAndTakenLater) {
    AssetStore store;
    World world = must(World::create({}, {.assets = &store}));
    const AssetId id = asset_id_of(encode_asset({dumbbell()}));
    const Frame frame{.tick = 1, .batches = {{{ball(7, {})}}, {{body_of({id})}}}};
    EXPECT_THAT(assets_named_by(frame), ElementsAre(id));
    EXPECT_TRUE(blames(world.advance(frame).status(), Code::failed_precondition, "batches"));
    EXPECT_EQ(world.hash(), World().hash());
    must(store.add({dumbbell()}));
    must(world.advance(frame));
    EXPECT_EQ(world.body_count(), 2U);
}

TEST(Assets, ASnapshotThatOnlyNamesThemLoadsWhereTheyAreKnown) {
    const World source = must(World::create(playground()));
    EXPECT_THAT(must(assets_named_by_snapshot(source.snapshot())), IsEmpty());
    const std::string slim = source.snapshot(SnapshotAssets::named);
    AssetStore store;
    for (const AssetId& id : must(assets_named_by_snapshot(slim))) {
        EXPECT_TRUE(blames(World::from_snapshot(slim, {.assets = &store}).status(),
                           Code::failed_precondition, "snapshot.assets"));
        for (const AssetHandle& asset : source.assets()) {
            if (info_of(*asset).id == id) {
                store.keep(must(store.cook(std::string(bytes_of(*asset)))));
            }
        }
    }
    EXPECT_EQ(must(World::from_snapshot(slim, {.assets = &store})).hash(), source.hash());
}

TEST(Assets, AScriptUsesAScenesAssetByName) {
    Scene scene{.script = {{2, {body_of({AssetId("weights")})}}},
                .assets = {{dumbbell(), "weights"}}};
    World world = must(World::create(scene));
    record(world, 2, Script(scene));
    EXPECT_EQ(world.profile().counters.shapes, 3U);
    scene.assets.push_back({groove(), "weights"});
    EXPECT_TRUE(blames(World::create(scene).status(), Code::already_exists, "assets[1].name"));
}

}  // namespace
}  // namespace isostep::test
