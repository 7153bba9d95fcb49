// What an audit costs, and what becomes of one whose client is silent, lies or goes away.
#include <gmock/gmock.h>

#include <random>

#include "audit/hearing.hpp"
#include "isostep/host/desync_registry.hpp"
#include "isostep/testing.hpp"

namespace isostep::test {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::HasSubstr;

bool loses_answers(play::Request& request) {
    request.audit_answer.reset();
    return true;
}

TEST(Locating, TakesAFewRoundsAndKilobytesAmongThousandsOfBodies) {
    Hearing hearing(crates(2000));
    hearing.join({.before_hash = flip_at(2, 1234)});
    hearing.step(2);
    const DesyncReport& report = hearing.report();
    ASSERT_EQ(report.diagnosis.differences.size(), 1U);
    EXPECT_EQ(report.diagnosis.differences[0].id, 1234U);
    EXPECT_EQ(report.diagnosis.differences[0].ulps, 1U);
    // 32 cubed is over 2,000, and then the record is fetched.
    EXPECT_LE(report.round_trips, 4U);
    EXPECT_LT(report.audit_bytes, 4000U);
}

TEST(Locating, StaysBoundedWhenEverythingDiffers) {
    Hearing hearing(crates(2000));
    hearing.join({.before_hash = [](World& world) {
        for (BodyId id = 1; id <= 2000; ++id) {
            flip_at(1, id)(world);
        }
    }});
    hearing.step();
    EXPECT_EQ(hearing.report().diagnosis.differences.at(0).id, 1U);
    EXPECT_TRUE(hearing.report().diagnosis.more_differences);
    EXPECT_LT(hearing.report().audit_bytes, 64'000U);
}

TEST(Locating, NamesTheEntityWhoseFieldCannotBeSent) {
    Scene scene = crates();
    scene.game_data.assign(100'000, 'x');
    for (const testing::FieldAddress& address :
         {testing::FieldAddress{Section::game, {}, "data"},
          testing::FieldAddress{Section::shapes, {1}, "material.friction_combine"}}) {
        Hearing hearing(scene);
        hearing.join({.before_hash = [&](World& world) {
            ASSERT_TRUE(testing::flip_bit(world, address, 0).ok());
        }});
        hearing.step();
        EXPECT_EQ(hearing.report().diagnosis.differences.at(0).section,
                  section_name(address.section));
    }
}

TEST(AClient, ThatGivesNoTestimonyGetsAReportOfTheTickAlone) {
    Hearing hearing;
    hearing.join({.before_hash = flip_at(3, 2), .testifies = false});
    hearing.step(3);
    EXPECT_EQ(hearing.report().tick, 3U);
    EXPECT_EQ(hearing.report().diagnosis.cause, Cause::undecided);
    EXPECT_THAT(hearing.report().diagnosis.findings, Contains(HasSubstr("no testimony")));
}

TEST(AClient, ThatFallsSilentIsHealedAndItsAuditEndsInTime) {
    Hearing hearing;
    Hearing::Player& player = hearing.join({.before_hash = flip_at(3, 2)});
    player.on_request = loses_answers;
    hearing.step(5);
    EXPECT_EQ(player.session.hash(), hearing.room.world().hash());
    hearing.wait(59s);
    EXPECT_TRUE(hearing.filed.empty());
    hearing.wait(1s);
    EXPECT_THAT(hearing.report().diagnosis.findings, Contains(HasSubstr("max_audit_ms")));
    EXPECT_FALSE(player.session.is_audited());
}

TEST(AClient, KeepsItsPartOverALostConnection) {
    for (const bool loses_report : {false, true}) {
        Hearing hearing;
        Hearing::Player& player = hearing.join({.seat_id = 1, .before_hash = flip_at(3, 2)});
        hearing.step(2);
        player.on_request = [&](play::Request& request) {
            return !loses_report && loses_answers(request);
        };
        hearing.step();
        EXPECT_TRUE(player.session.is_audited());
        player.on_request = nullptr;
        hearing.reconnect(player);
        EXPECT_EQ(hearing.report().diagnosis.differences.at(0).id, 2U);
        EXPECT_FALSE(player.session.is_audited());
    }
}

TEST(AClient, ThatLiesAtRandomNeverKeepsAnAuditOpen) {
    std::mt19937_64 random(1);
    for (int round = 0; round < 100; ++round) {
        Hearing hearing(crates(50));
        hearing.join({.before_hash = flip_at(1, 2)}).on_request = [&](play::Request& request) {
            const play::Request audit{.testimony = request.testimony,
                                      .audit_answer = request.audit_answer};
            std::string bytes = play::encode(audit);
            for (int i = 0; i < 3 && !bytes.empty(); ++i) {
                bytes[random() % bytes.size()] = static_cast<char>(random());
            }
            if (const Result<play::Request> lie = play::decode_request(bytes); lie.ok()) {
                request.testimony = lie->testimony;
                request.audit_answer = lie->audit_answer;
            }
            return true;
        };
        hearing.step();
        hearing.wait(60s);
        EXPECT_FALSE(hearing.filed.empty());
        EXPECT_FALSE(hearing.room.audit_deadline());
    }
}

TEST(AClient, CannotOpenAuditsByTestimonyAlone) {
    Hearing hearing;
    const Hearing::Player& player = hearing.join();
    hearing.step(20);
    for (Tick tick = 1; tick <= 20; ++tick) {
        const play::Testimony made_up{
            1, tick, 0, 7, {.sections_after = std::vector<Hash>(section_count)}};
        hearing.room.receive(player.id, {.testimony = made_up}, 1s);
    }
    EXPECT_EQ(hearing.room.audit().desync_count(), 0U);
}

TEST(AWorld, ExaminesOnlySoManyDesyncsAMinute) {
    Hearing hearing(crates(), nullptr, {.max_audits_per_minute = 2});
    hearing.join({.before_hash = [](World& world) { flip_at(world.tick(), 2)(world); }});
    hearing.step(3);
    ASSERT_EQ(hearing.filed.size(), 3U);
    EXPECT_TRUE(hearing.filed[1].report.has_evidence);
    EXPECT_FALSE(hearing.filed[2].report.has_evidence);
    EXPECT_THAT(hearing.filed[2].report.diagnosis.findings,
                Contains(HasSubstr("max_audits_per_minute")));
}

TEST(Journal, GivesEveryTickThatItHoldsFromFewCheckpointsAndNamesThatRange) {
    Hearing hearing(crates(), nullptr, {.max_journal_bytes = 8000});
    hearing.step(1000);
    const service::Stretch all = *hearing.room.stretch({}, {});
    EXPECT_GT(all.first_tick(), 0U);
    EXPECT_LE(all.checkpoints.size(), 7U);
    for (Tick tick = all.first_tick(); tick <= 1000; tick += 7) {
        const service::Stretch part = *hearing.room.stretch(tick, tick);
        EXPECT_LE(tick - part.first_tick(), 2 * (1000 - tick) + 64);
        EXPECT_EQ(part.world_at(tick, hearing.execution)->hash(),
                  *hearing.room.audit().hash_at(tick));
    }
    EXPECT_THAT(hearing.room.stretch(0, 0).status().message,
                HasSubstr(std::to_string(all.first_tick()) + " to 1000"));
}

TEST(Registry, ForgetsTheOldestEvidenceBeforeAnyReport) {
    const ServiceLimits limits{.max_desyncs_kept = 3, .max_evidence_bytes = 2500};
    service::DesyncRegistry registry(limits);
    for (int i = 0; i < 4; ++i) {
        registry.complete(
            registry.add({}),
            {{.has_evidence = true},
             std::make_shared<const service::Evidence>(service::Evidence{std::string(1000, 'x')})});
    }
    EXPECT_THAT(registry.find(1).status().message, HasSubstr("2 to 4"));
    EXPECT_FALSE(registry.find(2)->report.has_evidence);
    EXPECT_TRUE(registry.find(3)->evidence);
}

}  // namespace
}  // namespace isostep::test
