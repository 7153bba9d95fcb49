// Random commands, with random saves, restores and snapshot loads, against a straight run.
#include <rapidcheck.h>

#include <random>

#include "fixtures.hpp"
#include "isostep/bench/mixed_pile.hpp"
#include "isostep/testing.hpp"

namespace isostep::test {
namespace {

constexpr BodyId pile_size = 10;
constexpr BodyId paddle_id = pile_size + 2;

/// Draws commands on a few ids, so that many refer to a body that is gone or of the wrong type.
class RandomCommands {
public:
    explicit RandomCommands(std::uint32_t seed) : generator_(seed) {}

    std::uint32_t below(std::uint32_t count) { return generator_() % count; }

    Command next() {
        const BodyId id = 1 + below(paddle_id + 4);
        const Vec3 v{number(), number(), number()};
        const Position place{v.x, 1.5 + v.y, v.z};
        const float share = (v.x + 1) / 2;
        switch (below(14)) {
            case 0:
            case 1:
                return body(place);
            case 2:
                return DestroyBody{id};
            case 3:
                return TeleportBody{id, place, Quat{v.x, v.y, v.z, 1}};
            case 4:
                return SetVelocity{id, v, v};
            case 5:
                return SetKinematicTarget{paddle_id, place};
            case 6:
                return ApplyForce{id, (5000 * v).as<float>(), place};
            case 7:
                return ApplyImpulse{id, (500 * v).as<float>(), {}, v};
            case 8:
                return ChangeBody{.id = id, .name = std::to_string(v.y), .mass = 50 + 500 * share};
            case 9:
                return ChangeShape{id, 0, 500 + 500 * share, share, share / 2};
            case 10:
                return ChangeShape{.body_id = id, .filter = Filter{1 + below(2), 1 + below(3)}};
            case 11:
                return ChangeSettings{Vec3{v.x, -10, v.z}, below(4) != 0};
            case 12:
                return SeatDef{0, id, Controller{ForceController{100, 10}}};
            default:
                return DestroySeat{1 + below(3)};
        }
    }

private:
    float number() { return static_cast<float>(below(2001)) / 1000 - 1; }

    BodyDef body(const Position& place) {
        const std::vector<BodyDef> models = bench::mixed_pile(4, below(3)).bodies;
        BodyDef def{.position = place, .shapes = models[below(4)].shapes, .sleep_speed = 1};
        def.id = below(2) * below(paddle_id + 4);
        def.type = below(5) == 0 ? BodyType::static_body : BodyType::dynamic;
        if (below(3) == 0) {
            def.shapes.push_back({Sphere{0.3F}, {0.5F, 0, 0}});
        }
        return def;
    }

    std::mt19937 generator_;
};

World new_world() {
    Scene scene = bench::mixed_pile(pile_size, 1);
    // Bodies that sleep early make short runs rich in sleeping and waking.
    for (BodyDef& body : scene.bodies) {
        body.sleep_speed = 1;
    }
    scene.bodies.push_back(typed(BodyType::kinematic, ball(paddle_id, {0, 6, 0})));
    return must(World::create(scene));
}

/// Plays one random frame and some quiet ticks. Returns all that a peer could observe of them.
std::string play(World& world, std::uint32_t seed) {
    RandomCommands random(seed);
    Frame frame{.tick = world.tick() + 1};
    for (const SeatState& seat : world.seats()) {
        frame.inputs.push_back(
            {seat.id, {.move_x = axis_max, .view_yaw = random.below(view_turn)}});
    }
    frame.batches.resize(random.below(4));
    for (Batch& batch : frame.batches) {
        for (std::uint32_t count = 1 + random.below(2); count > 0; --count) {
            batch.commands.push_back(random.next());
        }
    }
    std::string seen;
    for (const Result<CreatedIds>& batch : must(world.advance(frame)).batches) {
        seen += batch.ok() ? ::testing::PrintToString(*batch) : batch.status().to_string();
    }
    for (const Hash hash : record(world, random.below(4) == 0 ? 45 : random.below(4))) {
        seen += " " + to_hex(hash);
    }
    return seen;
}

Hash sum_of_sections(const World& world) {
    Hash sum = 0;
    for (std::size_t section = 0; section < section_count; ++section) {
        sum += world.hash(static_cast<Section>(section));
    }
    return sum;
}

/// Does something to a world that has just been saved, and that must leave its state the same.
void disturb(World& world, const Save& save, std::uint32_t choice) {
    switch (choice % 6) {
        case 0:
            play(world, choice);
            world.restore(save);
            break;
        case 1:
            play(world, choice);
            RC_ASSERT(world.load(save.snapshot()).ok());
            break;
        case 2:
            world = must(World::from_snapshot(world.snapshot()));
            break;
        case 3:
            world = new_world();
            world.restore(save);
            break;
        case 4:
            testing::shuffle_derived_state(world, choice);
            break;
        default:
            break;
    }
}

/// A turn is the seed of its frame, and the choice of what disturbs the world before it.
using Turns = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

void disturbed_run_matches_straight_run() {
    const auto seed = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>());
    const Turns turns = *rc::gen::scale(0.25, rc::gen::container<Turns>(rc::gen::pair(seed, seed)));

    World straight = new_world();
    World world = new_world();
    std::vector<std::string> seen;
    std::array<Save, 4> saves;
    for (std::size_t now = 0; now < turns.size(); ++now) {
        seen.push_back(play(straight, turns[now].first));

        const std::uint32_t choice = turns[now].second;
        world.save(saves[now % saves.size()]);
        disturb(world, saves[now % saves.size()], choice);
        const std::size_t from =
            now - std::min(now, choice % 5 == 0 ? choice / 5 % saves.size() : 0);
        if (from != now) {
            world.restore(saves[from % saves.size()]);
        }
        for (std::size_t turn = from; turn <= now; ++turn) {
            RC_ASSERT(play(world, turns[turn].first) == seen[turn]);
        }
        RC_ASSERT(sum_of_sections(world) == world.hash());
    }
    RC_ASSERT(contact_bits(world) == contact_bits(straight));
    RC_ASSERT((world.snapshot() == straight.snapshot()));
}

TEST(History, NoMixOfSavesRestoresAndLoadsChangesARunOfRandomCommands) {
    EXPECT_TRUE(rc::check(disturbed_run_matches_straight_run));
}

}  // namespace
}  // namespace isostep::test
