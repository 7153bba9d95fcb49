// The play protocol's structs against play_service.proto.
#include <gtest/gtest.h>

#include "isostep/clip.hpp"
#include "isostep/match_settings.hpp"
#include "isostep/play_messages.hpp"
#include "isostep/v1/audit_service.pb.h"
#include "isostep/v1/play_service.pb.h"
#include "isostep/v1/world_service.pb.h"
#include "support/descriptor_match.hpp"

namespace isostep::test {
namespace {

TEST(PlayMessages, HaveTheFieldsOfTheirDescriptors) {
    expect_matches_descriptor<play::Request>(v1::PlayRequest::descriptor()->full_name());
    expect_matches_descriptor<play::Response>(v1::PlayResponse::descriptor()->full_name());
    expect_matches_descriptor<play::Datagram>(v1::Datagram::descriptor()->full_name());
    expect_matches_descriptor<play::Transcript>(v1::Transcript::descriptor()->full_name());
    expect_matches_descriptor<DesyncReport>(v1::Desync::descriptor()->full_name());
    expect_matches_descriptor<Clip>(v1::Clip::descriptor()->full_name());
    expect_matches_descriptor<MatchSettings>(v1::MatchSettings::descriptor()->full_name());
    expect_matches_descriptor<SeatInfo>(v1::SeatInfo::descriptor()->full_name());
    expect_matches_descriptor<Selection>(v1::Selection::descriptor()->full_name());
    expect_matches_descriptor<TickEvents>(v1::TickEvents::descriptor()->full_name());
}

template <class Ours, class Theirs>
constexpr bool same(Ours ours, Theirs theirs) {
    return static_cast<int>(ours) == static_cast<int>(theirs);
}

TEST(PlayMessages, HaveTheEnumValuesOfTheirDescriptors) {
    using play::CloseReason;
    EXPECT_TRUE(same(Clock::manual, v1::CLOCK_MANUAL));
    EXPECT_TRUE(same(Clock::strict, v1::CLOCK_STRICT));
    EXPECT_TRUE(same(Clock::real_time, v1::CLOCK_REAL_TIME));
    EXPECT_TRUE(same(play::ClientKind::replica, v1::CLIENT_KIND_REPLICA));
    EXPECT_TRUE(same(play::ClientKind::thin, v1::CLIENT_KIND_THIN));
    EXPECT_TRUE(same(play::InputFault::late, v1::INPUT_FAULT_LATE));
    EXPECT_TRUE(same(play::InputFault::early, v1::INPUT_FAULT_EARLY));
    EXPECT_TRUE(same(play::InputFault::invalid, v1::INPUT_FAULT_INVALID));
    EXPECT_TRUE(same(CloseReason::left, v1::CLOSE_REASON_LEFT));
    EXPECT_TRUE(same(CloseReason::refused, v1::CLOSE_REASON_REFUSED));
    EXPECT_TRUE(same(CloseReason::bad_request, v1::CLOSE_REASON_BAD_REQUEST));
    EXPECT_TRUE(same(CloseReason::too_slow, v1::CLOSE_REASON_TOO_SLOW));
    EXPECT_TRUE(same(CloseReason::flooding, v1::CLOSE_REASON_FLOODING));
    EXPECT_TRUE(same(CloseReason::seat_destroyed, v1::CLOSE_REASON_SEAT_DESTROYED));
    EXPECT_TRUE(same(CloseReason::world_destroyed, v1::CLOSE_REASON_WORLD_DESTROYED));
    EXPECT_TRUE(same(CloseReason::world_failed, v1::CLOSE_REASON_WORLD_FAILED));
    EXPECT_TRUE(same(CloseReason::server_stopping, v1::CLOSE_REASON_SERVER_STOPPING));
    EXPECT_TRUE(same(CloseReason::finished, v1::CLOSE_REASON_FINISHED));
    EXPECT_TRUE(same(CloseReason::kicked, v1::CLOSE_REASON_KICKED));
    EXPECT_TRUE(same(CloseReason::replaced, v1::CLOSE_REASON_REPLACED));
    EXPECT_TRUE(same(play::ThinCause::falling_behind, v1::THIN_CAUSE_FALLING_BEHIND));
    for (int cause = v1::CAUSE_UNDECIDED; cause <= v1::Cause_MAX; ++cause) {
        EXPECT_STRCASEEQ(v1::Cause_Name(cause).c_str(),
                         ("cause_" + std::string(cause_name(static_cast<Cause>(cause)))).c_str());
    }
    EXPECT_TRUE(same(Presence::dropped, v1::PRESENCE_DROPPED));
    EXPECT_TRUE(same(WorldState::waiting, v1::WORLD_STATE_WAITING));
    EXPECT_TRUE(same(WorldState::finished, v1::WORLD_STATE_FINISHED));
}

}  // namespace
}  // namespace isostep::test
