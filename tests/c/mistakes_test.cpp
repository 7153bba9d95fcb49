// Each mistake of a caller is a status with a message.
#include <array>
#include <limits>

#include "c/own_world.hpp"

namespace isostep {
namespace {

/// Calls each function with this handle, and null or 0 for all else.
template <class Handle, class... Functions>
std::vector<IsostepStatus> call_with_nulls(Handle* handle, Functions... functions) {
    const auto call = [&]<class... Rest>(IsostepStatus (*function)(Handle*, Rest...)) {
        return function(handle, Rest{}...);
    };
    return {call(functions)...};
}

std::vector<IsostepStatus> calls_that_need_a_pointer(IsostepWorld* world) {
    return call_with_nulls(world, isostep_world_set_input, isostep_world_add_asset,
                           isostep_world_info, isostep_world_hash, isostep_world_poses,
                           isostep_world_bodies, isostep_world_seats, isostep_world_game_data,
                           isostep_world_events, isostep_world_snapshot, isostep_world_cast_ray,
                           isostep_world_query, isostep_world_create_body,
                           isostep_world_apply_impulse, isostep_world_apply_force);
}

std::vector<IsostepStatus> other_calls(IsostepWorld* world) {
    return call_with_nulls(
        world, isostep_world_set_occupied, isostep_world_send_message, isostep_world_step,
        isostep_world_advance, isostep_world_save, isostep_world_restore, isostep_world_drop_save,
        isostep_world_load, isostep_world_body, isostep_world_body_name, isostep_world_player_id,
        isostep_world_seat_data, isostep_world_copy_body, isostep_world_destroy_body,
        isostep_world_teleport_body, isostep_world_set_velocity, isostep_world_set_game_data,
        isostep_world_emit_event, isostep_world_finish, isostep_world_apply, isostep_world_random,
        isostep_world_result, isostep_world_destroy);
}

std::vector<IsostepStatus> client_calls(IsostepClient* client) {
    return call_with_nulls(client, isostep_client_leave, isostep_client_world,
                           isostep_client_update, isostep_client_notices, isostep_client_info,
                           isostep_client_set_input, isostep_client_send_message,
                           isostep_client_set_ready, isostep_client_set_view,
                           isostep_client_renew_token, isostep_client_destroy);
}

const auto all_invalid = ::testing::Each(IsostepStatus{ISOSTEP_INVALID_ARGUMENT});

TEST(CMistakes, ANullPointerIsAnError) {
    const OwnWorld world;
    EXPECT_THAT(calls_that_need_a_pointer(world), all_invalid);
    expect_failure(isostep_world_body(world, 2, nullptr), ISOSTEP_INVALID_ARGUMENT, "body");
    expect_failure(isostep_world_load(world, nullptr, 9), ISOSTEP_INVALID_ARGUMENT, "snapshot");
    EXPECT_THAT(
        (std::array{isostep_world_create(nullptr, nullptr), isostep_client_join(nullptr, nullptr),
                    isostep_replay(nullptr, nullptr, nullptr),
                    isostep_read_scene(nullptr, nullptr, 0, nullptr)}),
        all_invalid);
    EXPECT_EQ(other_calls(world).back(), ISOSTEP_OK);
}

TEST(CMistakes, SoIsAHandleThatIsNullDestroyedOrOfAnotherKind) {
    const OwnWorld live;
    const OwnWorld destroyed;
    must(isostep_world_destroy(destroyed));
    for (IsostepWorld* const world : std::array<IsostepWorld*, 2>{nullptr, destroyed}) {
        EXPECT_THAT(calls_that_need_a_pointer(world), all_invalid);
        EXPECT_THAT(other_calls(world), all_invalid);
    }
    EXPECT_THAT(client_calls(nullptr), all_invalid);
    EXPECT_THAT(client_calls(reinterpret_cast<IsostepClient*>(static_cast<IsostepWorld*>(live))),
                all_invalid);
}

TEST(CMistakes, AShortListIsLeftAloneAndTheCountIsGiven) {
    const OwnWorld world;
    std::array<char, 3> name{'x', 'x', 'x'};
    std::size_t count = 0;
    expect_failure(isostep_world_body_name(world, 2, name.data(), name.size(), &count),
                   ISOSTEP_OUT_OF_RANGE, "capacity: must be at least 4");
    EXPECT_EQ(count, 4U);
    EXPECT_THAT(name, ::testing::Each('x'));
}

TEST(CMistakes, ABadValueIsNamedAndChangesNothing) {
    const OwnWorld world;
    const std::uint64_t before = world.hash();
    const IsostepVec3 force{std::numeric_limits<float>::quiet_NaN(), 0, 0};
    expect_failure(isostep_world_apply_force(world, 2, &force, nullptr), ISOSTEP_INVALID_ARGUMENT,
                   "force");
    expect_failure(isostep_world_load(world, "junk", 4), ISOSTEP_DATA_LOSS, "checksum");
    IsostepInput input{};
    input.data_size = 33;
    expect_failure(isostep_world_set_input(world, 1, &input), ISOSTEP_INVALID_ARGUMENT,
                   "data_size");
    EXPECT_EQ(world.hash(), before);
}

TEST(CMistakes, ALaterReleasesStructIsTakenUnlessItSetsWhatThisOneLacks) {
    struct Later {
        IsostepWorldOptions known;
        std::uint64_t added;
    } later{};
    IsostepWorld* world = nullptr;
    expect_failure(isostep_world_create(&later.known, &world), ISOSTEP_INVALID_ARGUMENT,
                   "struct_size");
    later.known.struct_size = sizeof(later);
    must(isostep_world_create(&later.known, &world));
    must(isostep_world_destroy(world));
    later.added = 1;
    expect_failure(isostep_world_create(&later.known, &world), ISOSTEP_FAILED_PRECONDITION,
                   "this release");
}

TEST(CMistakes, ASlimLibrarySaysWhatItLacks) {
    auto options = sized<IsostepClientOptions>();
    options.address = "127.0.0.1:1";
    options.world_id = "arena";
    IsostepClient* client = nullptr;
    EXPECT_NE(isostep_client_join(&options, &client), ISOSTEP_OK);
    EXPECT_THAT(isostep_last_error(), ::testing::HasSubstr("ws://"));
    std::size_t count = 0;
    expect_failure(isostep_read_scene("a.json", nullptr, 0, &count), ISOSTEP_FAILED_PRECONDITION,
                   "slim");
}

}  // namespace
}  // namespace isostep
