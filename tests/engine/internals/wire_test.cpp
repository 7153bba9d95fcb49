// The engine's own protobuf code against proto/ and against libprotobuf.
#include <gtest/gtest.h>

#include <cmath>

#include "engine/internals/busy_world.hpp"
#include "isostep/v1/frame.pb.h"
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
    expect_matches<Ray, v1::Ray>();
    expect_matches<RayHit, v1::RayHit>();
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
