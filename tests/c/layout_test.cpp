// The C# and Python bindings restate these structs, and users' programs are compiled with them.
#include <gtest/gtest.h>

#include <cstddef>

#include "isostep.h"

namespace {

TEST(CLayout, AFixedStructKeepsItsSize) {
    EXPECT_EQ(sizeof(IsostepPose), 48U);
    EXPECT_EQ(sizeof(IsostepBody), 80U);
    EXPECT_EQ(sizeof(IsostepInput), 60U);
    EXPECT_EQ(sizeof(IsostepSeat), 80U);
    EXPECT_EQ(sizeof(IsostepEvent), 128U);
    EXPECT_EQ(sizeof(IsostepHit), 64U);
    EXPECT_EQ(sizeof(IsostepNotice), 64U);
}

// A member that took the place of padding would not change struct_size.
#define EXPECT_LAST(Struct, member, offset)      \
    EXPECT_EQ(offsetof(Struct, member), offset); \
    EXPECT_EQ(offsetof(Struct, member) + sizeof(Struct::member), sizeof(Struct))

TEST(CLayout, OneThatMayGrowEndsWithoutPadding) {
    EXPECT_LAST(IsostepRules, after_step, 72U);
    EXPECT_LAST(IsostepWorldOptions, rules, 48U);  // NOLINT(bugprone-sizeof-expression)
    EXPECT_LAST(IsostepWorldInfo, rules_version, 28U);
    EXPECT_LAST(IsostepQueryFilter, ignore_body_count, 24U);
    EXPECT_LAST(IsostepShapeDef, sensor, 108U);
    EXPECT_LAST(IsostepBodyDef, disabled, 116U);
    EXPECT_LAST(IsostepClientOptions, max_prediction_ticks, 148U);
    EXPECT_LAST(IsostepClientInfo, input_delay_ticks, 68U);
    EXPECT_LAST(IsostepReplay, summary, 24U);
}

}  // namespace
