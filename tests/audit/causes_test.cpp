// Each cause is provoked in a real session. Those that need another build are in tests/cli.
#include <gmock/gmock.h>

#include "assets/asset.hpp"
#include "audit/hearing.hpp"
#include "isostep/rules.hpp"
#include "isostep/testing.hpp"

namespace isostep::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

/// They push crate 2, and from tick 10 by a force that is their own.
class Pusher : public Rules {
public:
    explicit Pusher(float force, bool throws = false) : force_(force), throws_(throws) {}
    [[nodiscard]] RulesId id() const override { return {"pusher", 1}; }
    void before_step(Game& game) const override {
        if (throws_ && game.tick() == 10) {
            throw std::runtime_error("no save file");
        }
        game.apply(ApplyForce{2, {game.tick() < 10 ? 100 : force_, 0, 0}});
    }

private:
    float force_;
    bool throws_;
};

Scene pushed_crates() {
    Scene scene = crates();
    scene.rules = "pusher";
    return scene;
}

TEST(Cause, AChangeBetweenTicksLeadsWithItsBodyThoughTheStepSpreadsIt) {
    Hearing hearing;
    const auto shove = [](World& world) {
        if (world.tick() == 9) {
            ASSERT_TRUE(world.apply({{SetVelocity{3, Vec3{-5, 0, 0}}}}).ok());
        }
    };
    Hearing::Player& player =
        hearing.join({.seat_id = 2, .labels = {{"device", "toaster"}}, .after_hash = shove});
    hearing.step(12);
    const DesyncReport& report = hearing.report();
    EXPECT_EQ(report.tick, 10U);
    EXPECT_EQ(report.seat_id, 2U);
    EXPECT_EQ(report.labels.at(0).value, "toaster");
    EXPECT_EQ(report.client_build.simulation_version, simulation_version);
    EXPECT_EQ(report.diagnosis.cause, Cause::outside_change);
    EXPECT_EQ(report.diagnosis.difference_tick, 9U);
    for (const Difference& each : report.diagnosis.differences) {
        EXPECT_EQ(each.name, "crate 3");
    }
    EXPECT_EQ(report.diagnosis.differences.at(0).field, "linear_velocity.x");
    EXPECT_EQ(report.diagnosis.differences.at(0).second->text, "-5");
    EXPECT_EQ(report.diagnosis.differences.at(0).second->hex, "c0a00000");
    EXPECT_EQ(player.session.hash(), hearing.room.world().hash());
    EXPECT_FALSE(player.session.is_audited());
}

TEST(Cause, AChangeThatMakesTheNextFrameUnfitIsADesyncAndNotTheServersFault) {
    const Pusher rules(100);
    Hearing hearing(pushed_crates(), &rules);
    const auto destroy = [](World& world) {
        ASSERT_TRUE(world.tick() != 3 || world.apply({{DestroyBody{2}}}).ok());
    };
    const Hearing::Player& player = hearing.join({.after_hash = destroy});
    hearing.step(6);
    EXPECT_EQ(hearing.report().diagnosis.cause, Cause::outside_change);
    EXPECT_EQ(hearing.report().diagnosis.differences.at(0).name, "crate 2");
    EXPECT_EQ(player.session.hash(), hearing.room.world().hash());
}

TEST(Cause, AStrayWriteToASleeperIsFoundOnceItIsTouched) {
    Scene scene = crates(1);
    scene.settings.can_sleep = true;
    scene.bodies[0].linear_velocity = {};
    scene.script = {{90, {ApplyImpulse{1, {500, 0, 0}}}}};
    Hearing hearing(scene);
    const auto stomp = [](World& world) {
        if (world.tick() == 70) {
            ASSERT_FALSE(world.body(1)->awake);
            ASSERT_TRUE(testing::flip_bit(world, {Section::bodies, {1}, "position.z"}, 3,
                                          testing::Write::stray)
                            .ok());
        }
    };
    hearing.join({.after_hash = stomp});
    hearing.step(91);
    EXPECT_EQ(hearing.report().tick, 90U);
    EXPECT_EQ(hearing.report().diagnosis.cause, Cause::outside_change);
    EXPECT_EQ(hearing.report().diagnosis.differences.at(0).id, 1U);
}

bool change_input_at_10(play::Response& response) {
    if (auto* sent = std::get_if<play::TickFrame>(&response.message); sent && sent->tick == 10) {
        Frame frame = *decode_frame(sent->frame);
        frame.inputs = {{1, {.move_x = 999}}};
        sent->frame = encode_frame(frame);
    }
    return true;
}

TEST(Cause, AFrameThatWasChangedOnItsWayIsShown) {
    Hearing hearing;
    hearing.join({.seat_id = 1}).on_response = change_input_at_10;
    hearing.step(12);
    const Diagnosis& diagnosis = hearing.report().diagnosis;
    EXPECT_EQ(diagnosis.cause, Cause::frames);
    EXPECT_EQ(diagnosis.differences.at(0).field, "inputs[0].input.move_x");
    EXPECT_EQ(diagnosis.differences.at(1).name, "crate 1");
}

TEST(Cause, AStaleCookedAssetIsNamed) {
    const auto ground = [](float height) {
        return AssetDef{
            Mesh{.vertices = {-9, height, -9, 9, height, -9, 0, height, 20}, .indices = {0, 2, 1}},
            "ground"};
    };
    Scene scene{
        .bodies = {{.id = 1, .position = {0, 1, 0}, .shapes = {{Sphere{0.5F}}}},
                   {.id = 2, .type = BodyType::static_body, .shapes = {{AssetId("ground")}}}},
        .assets = {ground(0)}};
    AssetStore cooker;
    Asset stale = **cooker.cook(encode_asset(ground(0)));
    stale.surface = (*cooker.cook(encode_asset(ground(0.001F))))->surface;
    AssetStore shipped;
    shipped.keep(std::make_shared<const Asset>(stale));

    Hearing hearing(scene);
    hearing.join({.execution = {.assets = &shipped}});
    while (hearing.filed.empty()) {
        hearing.step();
    }
    EXPECT_EQ(hearing.report().diagnosis.cause, Cause::asset);
    // That is where a new contact's points enter the state.
    EXPECT_EQ(hearing.report().diagnosis.phase, "contact_graph");
    EXPECT_THAT(hearing.report().diagnosis.findings, Contains(HasSubstr(stale.info.id)));
}

TEST(Cause, RulesThatDivergeAreShownByTheirCommands) {
    const Pusher on_server(100);
    const Pusher on_client(200);
    Hearing hearing(pushed_crates(), &on_server);
    hearing.join({.execution = {.rules = &on_client}});
    hearing.step(10);
    const Diagnosis& diagnosis = hearing.report().diagnosis;
    EXPECT_EQ(diagnosis.cause, Cause::rules);
    EXPECT_EQ(diagnosis.phase, "rules_before_step");
    EXPECT_EQ(diagnosis.differences.at(0).field,
              "rule_commands.before_step[0].commands[0].apply_force.force.x");
}

TEST(Cause, RulesThatThrowOnlyOnTheClientAreQuoted) {
    const Pusher on_server(100);
    const Pusher on_client(100, true);
    Hearing hearing(pushed_crates(), &on_server);
    hearing.join({.execution = {.rules = &on_client}});
    hearing.step(10);
    EXPECT_EQ(hearing.report().diagnosis.cause, Cause::rules);
    EXPECT_THAT(hearing.report().diagnosis.findings, Contains(HasSubstr("no save file")));
}

TEST(SparseHashes, AFaultThatRepeatsIsTracedToItsTick) {
    Hearing hearing;
    Hearing::Player& player = hearing.join({.seat_id = 1, .hash_interval_ticks = 8});
    player.on_response = change_input_at_10;
    hearing.step(15);
    EXPECT_TRUE(hearing.filed.empty());
    hearing.step();
    EXPECT_EQ(hearing.report().tick, 10U);
    EXPECT_EQ(hearing.report().last_agreed_tick, 9U);
    EXPECT_EQ(hearing.report().diagnosis.cause, Cause::frames);
    EXPECT_EQ(player.session.hash(), hearing.room.world().hash());
}

TEST(SparseHashes, AFrameWithAnotherTickInsideEndsTheSession) {
    Hearing hearing;
    Hearing::Player& player = hearing.join({.hash_interval_ticks = 8});
    hearing.step();
    player.on_response = [](play::Response& response) {
        std::get<play::TickFrame>(response.message).frame = encode_frame({.tick = 99});
        return true;
    };
    hearing.step();
    EXPECT_EQ(player.session.status().code, Code::data_loss);
}

TEST(SparseHashes, OneThatDoesNotIsLeftUndecidedBetweenTwoTicks) {
    Hearing hearing;
    hearing.join({.before_hash = flip_at(10, 4), .hash_interval_ticks = 8});
    hearing.step(16);
    EXPECT_EQ(hearing.report().last_agreed_tick, 8U);
    EXPECT_EQ(hearing.report().tick, 16U);
    EXPECT_EQ(hearing.report().diagnosis.cause, Cause::undecided);
    EXPECT_FALSE(hearing.report().diagnosis.differences.empty());
}

TEST(Peers, TheReportSaysWhoAgreesWithWhom) {
    Hearing hearing;
    hearing.join({.seat_id = 1, .before_hash = flip_at(5, 2)});
    hearing.join({.seat_id = 2, .before_hash = flip_at(5, 2)});
    hearing.join({.seat_id = 3});
    hearing.join({.simulates = false});
    hearing.step(5);
    EXPECT_TRUE(hearing.filed.empty());
    hearing.wait(std::chrono::seconds(2));
    ASSERT_EQ(hearing.filed.size(), 2U);
    for (const auto& [number, report, evidence] : hearing.filed) {
        ASSERT_EQ(report.peers.size(), 3U);
        EXPECT_EQ(report.peers[0].hash, report.client_hash);
        EXPECT_EQ(report.peers[1].hash, report.server_hash);
        EXPECT_EQ(report.peers[2].hash, "");
    }
}

TEST(Server, OwnsUpWhenItsOwnWorldWasChanged) {
    Hearing hearing;
    hearing.join();
    hearing.step(5);
    // NOLINTNEXTLINE(*-const-cast): as a fault in the server would.
    flip_at(5, 2)(const_cast<World&>(hearing.room.world()));
    hearing.step();
    EXPECT_EQ(hearing.report().diagnosis.cause, Cause::undecided);
    EXPECT_THAT(hearing.report().diagnosis.findings,
                Contains(HasSubstr("the fault is the server's")));
}

}  // namespace
}  // namespace isostep::test
