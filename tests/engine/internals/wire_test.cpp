// The engine's own protobuf code against proto/ and against libprotobuf.
#include <gtest/gtest.h>

#include <cmath>

#include "engine/internals/busy_world.hpp"
#include "isostep/v1/events.pb.h"
#include "isostep/v1/frame.pb.h"
#include "isostep/v1/profile.pb.h"
#include "isostep/v1/queries.pb.h"
#include "isostep/v1/scene.pb.h"
#include "isostep/v1/snapshot.pb.h"
#include "snapshot/contents.hpp"
#include "support/descriptor_match.hpp"

namespace isostep {
namespace {

template <class T, class Generated>
void expect_matches() {
    expect_matches_descriptor<T>(Generated::descriptor()->full_name());
}

TEST(FieldLists, HaveEveryMemberWithTheNumbersNamesAndTypesOfProto) {
    expect_matches<Scene, v1::Scene>();
    expect_matches<Frame, v1::Frame>();
    expect_matches<SnapshotContents, v1::Snapshot>();
    expect_matches<BodyState, v1::BodyState>();
    expect_matches<JointState, v1::JointState>();
    expect_matches<AssetInfo, v1::AssetInfo>();
    expect_matches<Event, v1::Event>();
    expect_matches<Profile, v1::Profile>();
    expect_matches<Query, v1::Query>();
    expect_matches<QueryResult, v1::QueryResult>();
}

template <class T, class Generated>
void expect_same_numbers(std::initializer_list<std::pair<T, Generated>> pairs) {
    const auto* descriptor = google::protobuf::GetEnumDescriptor<Generated>();
    EXPECT_EQ(descriptor->value_count(), static_cast<int>(pairs.size()) + 1) << descriptor->name();
    for (const auto& [ours, generated] : pairs) {
        EXPECT_EQ(static_cast<int>(ours), generated) << descriptor->name();
    }
}

TEST(FieldLists, EnumsHaveTheNumbersOfProto) {
    expect_same_numbers<BodyType, v1::BodyType>({{BodyType::static_body, v1::BODY_TYPE_STATIC},
                                                 {BodyType::kinematic, v1::BODY_TYPE_KINEMATIC},
                                                 {BodyType::dynamic, v1::BODY_TYPE_DYNAMIC}});
    expect_same_numbers<Combine, v1::Combine>(
        {{Combine::average, v1::COMBINE_AVERAGE},
         {Combine::minimum, v1::COMBINE_MINIMUM},
         {Combine::maximum, v1::COMBINE_MAXIMUM},
         {Combine::multiply, v1::COMBINE_MULTIPLY},
         {Combine::geometric_mean, v1::COMBINE_GEOMETRIC_MEAN}});
    expect_same_numbers<BoundsAction, v1::BoundsAction>(
        {{BoundsAction::disable, v1::BOUNDS_ACTION_DISABLE},
         {BoundsAction::destroy, v1::BOUNDS_ACTION_DESTROY}});
    expect_same_numbers<AssetKind, v1::AssetKind>(
        {{AssetKind::hull, v1::ASSET_KIND_HULL},
         {AssetKind::mesh, v1::ASSET_KIND_MESH},
         {AssetKind::height_field, v1::ASSET_KIND_HEIGHT_FIELD},
         {AssetKind::compound, v1::ASSET_KIND_COMPOUND}});
    expect_same_numbers<ShapeKind, v1::ShapeKind>({{ShapeKind::sphere, v1::SHAPE_KIND_SPHERE},
                                                   {ShapeKind::capsule, v1::SHAPE_KIND_CAPSULE},
                                                   {ShapeKind::box, v1::SHAPE_KIND_BOX},
                                                   {ShapeKind::hull, v1::SHAPE_KIND_HULL},
                                                   {ShapeKind::surface, v1::SHAPE_KIND_SURFACE}});
    expect_same_numbers<QueryMode, v1::QueryMode>({{QueryMode::first, v1::QUERY_MODE_FIRST},
                                                   {QueryMode::any, v1::QUERY_MODE_ANY},
                                                   {QueryMode::all, v1::QUERY_MODE_ALL}});
    expect_same_numbers<EventKind, v1::EventKind>(
        {{EventKind::wake, v1::EVENT_KIND_WAKE},
         {EventKind::contact_begin, v1::EVENT_KIND_CONTACT_BEGIN},
         {EventKind::hit, v1::EVENT_KIND_HIT},
         {EventKind::contact_end, v1::EVENT_KIND_CONTACT_END},
         {EventKind::sensor_enter, v1::EVENT_KIND_SENSOR_ENTER},
         {EventKind::sensor_exit, v1::EVENT_KIND_SENSOR_EXIT},
         {EventKind::joint_break, v1::EVENT_KIND_JOINT_BREAK},
         {EventKind::out_of_bounds, v1::EVENT_KIND_OUT_OF_BOUNDS},
         {EventKind::sleep, v1::EVENT_KIND_SLEEP}});
}

TEST(FieldLists, AMemberThatIsNotListedIsCounted) {
    struct Forgetful {
        float listed = 0;
        std::optional<Vec3> forgotten;
    };
    EXPECT_EQ(descriptor_match::member_count<Forgetful>(), 2U);
}

TEST(Wire, LibprotobufReadsASnapshotAndWritesTheSameBytes) {
    const World world = busy_world();
    const std::string bytes = world.snapshot();
    v1::Snapshot snapshot;
    ASSERT_TRUE(snapshot.ParseFromString(bytes));
    EXPECT_EQ(snapshot.hash(), world.hash());
    EXPECT_EQ(snapshot.bodies(0).position().y(), world.body(1)->position.y);
    EXPECT_EQ(snapshot.SerializeAsString(), bytes);
}

TEST(Wire, AbsentAndZeroFieldsKeepTheirMeanings) {
    v1::Scene message;
    message.mutable_settings()->mutable_gravity();
    v1::Body* body = message.add_bodies();
    body->mutable_linear_velocity()->set_x(-0.0F);
    body->mutable_rotation()->set_y(1);
    body->add_shapes()->mutable_material()->set_friction(0);
    body->add_shapes()->mutable_sphere();

    const Scene first = *decode_scene(message.SerializeAsString());
    const Scene scene = *decode_scene(encode_scene(first));
    EXPECT_EQ(scene.settings.gravity.y, 0);
    EXPECT_EQ(scene.settings.tick_rate, 60U);
    const BodyDef& def = scene.bodies.at(0);
    EXPECT_EQ(def.type, BodyType::dynamic);
    EXPECT_TRUE(std::signbit(def.linear_velocity.x));
    EXPECT_EQ(def.rotation.w, 0);
    EXPECT_EQ(def.shapes.at(0).rotation.w, 1);
    EXPECT_EQ(def.shapes.at(0).material.friction, 0);
    EXPECT_EQ(def.shapes.at(1).material.friction, 0.6F);
    EXPECT_TRUE(std::holds_alternative<Sphere>(def.shapes.at(1).geometry));
}

TEST(Wire, AnAssetHasTheSameBytesAndSoTheSameIdFromLibprotobuf) {
    const Mesh mesh{.vertices = {0, 0, 0, 1, -0.0F, 0, 0, 0, 1},
                    .indices = {0, 2, 1},
                    .materials = {{"ice", {.friction = 0}}},
                    .triangle_materials = {1}};
    const std::string bytes = encode_asset({mesh, "left out"});
    v1::Asset asset;
    ASSERT_TRUE(asset.ParseFromString(bytes));
    EXPECT_EQ(asset.name(), "");
    EXPECT_EQ(asset.mesh().vertices(3), 1);
    EXPECT_EQ(asset.mesh().indices(1), 2U);
    EXPECT_EQ(asset.SerializeAsString(), bytes);
}

TEST(Wire, AOneofTellsAnEmptyAlternativeFromNone) {
    const Frame sent{.batches = {{{JointDef{.kind = FilterJoint{}}, ChangeJoint{.id = 1},
                                   BodyDef{.shapes = {{.geometry = AssetId{}}}}}}}};
    v1::Frame message;
    ASSERT_TRUE(message.ParseFromString(encode_frame(sent)));
    const v1::Batch& batch = message.batches(0);
    EXPECT_TRUE(batch.commands(0).create_joint().has_filter());
    EXPECT_EQ(batch.commands(1).change_joint().kind_case(), v1::ChangeJoint::KIND_NOT_SET);
    EXPECT_TRUE(batch.commands(2).create_body().shapes(0).has_asset());
    EXPECT_EQ(encode_frame(*decode_frame(message.SerializeAsString())), encode_frame(sent));
}

TEST(Wire, AnUnknownFieldIsRefusedWithItsPath) {
    v1::Frame frame;
    frame.add_batches();
    v1::DestroyBody* destroy = frame.add_batches()->add_commands()->mutable_destroy_body();
    v1::DestroyBody::GetReflection()->MutableUnknownFields(destroy)->AddVarint(99, 1);
    EXPECT_EQ(decode_frame(frame.SerializeAsString()).status().to_string(),
              "batches[1].commands[0].destroy_body: has the unknown field number 99");
}

TEST(Wire, AListIsRefusedAsSoonAsItPassesItsLimit) {
    v1::Batch batch;
    for (std::size_t i = 0; i <= limits::max_commands_per_batch; ++i) {
        batch.add_commands();
    }
    EXPECT_EQ(decode_batch(batch.SerializeAsString() + "\xFF").status().to_string(),
              "commands: has more elements than the limit of 65536");
}

TEST(Wire, BytesAreAcceptedOnlyIfLibprotobufAcceptsThem) {
    const std::string bytes = encode_scene(bench::mixed_pile(4, 1));
    for (std::size_t size = 0; size <= bytes.size(); ++size) {
        const std::string cut = bytes.substr(0, size);
        ASSERT_EQ(decode_scene(cut).ok(), v1::Scene().ParseFromString(cut)) << size << " bytes";
    }
}

}  // namespace
}  // namespace isostep
