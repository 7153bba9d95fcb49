// Times of touch and of impact, against the slow gap between the shapes at many moments.
#include "collision/continuous/impact.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "engine/geometry/reference.hpp"
#include "engine/geometry/samples.hpp"

namespace isostep {
namespace {

using continuous::MovingShape;

constexpr std::array kinds{ShapeKind::sphere, ShapeKind::capsule, ShapeKind::box, ShapeKind::hull};
constexpr int moments = 40;
constexpr double meeting_depth = 0.005;
constexpr double rounding = 1e-4;

struct Mover {
    samples::Shape shape;
    Vec3 center;
    Vec3 step;
    Quat rotation;
    Vec3 axis;
    float angle;
    Vec3 pivot;

    [[nodiscard]] reference::Model model_at(double time) const {
        const auto t = static_cast<float>(time);
        const Quat now = samples::turn(axis, angle * t) * rotation;
        return reference::model_of(shape, {center + step * t - rotate(now, pivot), now});
    }

    [[nodiscard]] MovingShape moving(const Position& origin) const {
        const continuous::Rotation q{rotation.x, rotation.y, rotation.z, rotation.w};
        return {static_cast<const Convex&>(shape),
                {},
                {origin + widened(center), widened(step), normalized(q), normalized(widened(axis)),
                 angle, widened(pivot)}};
    }
};

/// Two shapes that pass near the origin in the middle of their paths.
struct Trial {
    explicit Trial(std::uint32_t number) {
        samples::Random random(number);
        const auto draw = [&](ShapeKind kind, float speed) {
            const Vec3 step = random.direction() * speed;
            return Mover{random.shape(kind, random.between(0.05F, 0.8F)),
                         random.within(0.4F) - step * 0.5F,
                         step,
                         random.rotation(),
                         random.direction(),
                         random.below(4) == 0 ? 0 : random.between(0, 3),
                         random.below(2) == 0 ? Vec3{} : random.within(0.3F)};
        };
        a = draw(kinds[number % 4], random.between(0, 2));
        b = draw(kinds[number / 4 % 4], random.between(4, 8));
    }

    [[nodiscard]] double gap_at(double time) const {
        return reference::widest_gap(a.model_at(time), b.model_at(time)).size;
    }

    [[nodiscard]] double least_gap(double until) const {
        double least = gap_at(0);
        for (int moment = 1; moment <= moments; ++moment) {
            least = std::min(least, gap_at(until * moment / moments));
        }
        return least;
    }

    Mover a{};
    Mover b{};
};

std::optional<double> time_of(const std::optional<continuous::Stop>& stop) {
    return stop ? std::optional(stop->time) : std::nullopt;
}

TEST(TimeOfTouch, IsTheFirstMomentWithoutAGap) {
    int touches = 0;
    for (std::uint32_t number = 0; number < 96; ++number) {
        const Trial trial(number);
        const auto time = time_of(first_touch(trial.a.moving({}), trial.b.moving({}), 1));
        if (time != 0.0) {
            EXPECT_GT(trial.least_gap(time.value_or(1)), -meeting_depth / 4 - rounding) << number;
        }
        if (time) {
            EXPECT_LT(trial.gap_at(*time), rounding) << number;
            ++touches;
        }
    }
    EXPECT_GT(touches, 30);
    EXPECT_LT(touches, 90);
}

TEST(TimeOfImpact, LeavesTheShapesTouchingAndLetsNoOverlapPass) {
    int impacts = 0;
    for (std::uint32_t number = 100; number < 196; ++number) {
        const Trial trial(number);
        if (trial.gap_at(0) < 0) {
            continue;
        }
        const auto time = time_of(first_impact(trial.a.moving({}), trial.b.moving({}), false, 1));
        EXPECT_GT(trial.least_gap(time.value_or(1)), -meeting_depth - rounding) << number;
        if (time) {
            EXPECT_LT(trial.gap_at(*time), meeting_depth / 2 + rounding) << number;
            ++impacts;
        }
    }
    EXPECT_GT(impacts, 30);
}

TEST(TimeOfImpact, IsTheSameTenThousandKilometresAway) {
    constexpr Position far{1e7, -1e7, 1e7};
    for (std::uint32_t number = 200; number < 600; ++number) {
        const Trial trial(number);
        const auto here = time_of(first_impact(trial.a.moving({}), trial.b.moving({}), false, 1));
        const auto there =
            time_of(first_impact(trial.a.moving(far), trial.b.moving(far), false, 1));
        EXPECT_NEAR(there.value_or(2), here.value_or(2), 1e-3) << number;
    }
}

}  // namespace
}  // namespace isostep
