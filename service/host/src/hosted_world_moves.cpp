// The part of HostedWorld that takes it through a move's stages.
#include <utility>

#include "isostep/host/hosted_world.hpp"

namespace isostep::service {
namespace {

/// A move's id starts with the number that its sender has for the world.
std::string_view sender_of(std::string_view move_id) {
    return move_id.substr(0, move_id.find('-'));
}

}  // namespace

void HostedWorld::depart(std::string move_id, const Reply<Departure>& reply) {
    const auto leave = [this, id = std::move(move_id)](Room& room) -> Result<Departure> {
        if (marks_.move.stage == Move::Stage::left) {
            return Departure{marks_.move};
        }
        if (Status status = check_can_change(); !status.ok()) {
            return status;
        }
        if (room.finished() || !finishes_.empty() || !steps_.empty()) {
            return Status{Code::failed_precondition, "world_id",
                          steps_.empty() ? "the world has finished" : "the world is being stepped"};
        }
        marks_.move = {Move::Stage::leaving, std::to_string(scribe_.number()) + "-" + id};
        stall();
        return Departure::of(room, marks_.move, request_id_,
                             room.standing().paused && !marks_.stalled, requests_);
    };
    // One that has left may have failed to store that, and must not say so until it has.
    submit({[this, leave, reply](Room& room) {
                Result<Departure> departure = leave(room);
                marks_.move.stage == Move::Stage::left ? acknowledge(reply, std::move(departure))
                                                       : answer(reply, std::move(departure));
            },
            reply});
}

void HostedWorld::advance_move(Move::Stage from, Move next, const Reply<WorldSummary>& reply) {
    const auto advance = [this, from, next = std::move(next)]() -> Result<WorldSummary> {
        const Move& move = marks_.move;
        if (move.id != next.id || (move.stage != from && move.stage != next.stage)) {
            return Status{Code::failed_precondition, "move_id",
                          "is not that of a move that is under way"};
        }
        marks_.move = next;
        mind_holds();
        return summarise();
    };
    submit({[this, advance, reply](Room& /*room*/) { acknowledge(reply, advance()); }, reply},
           Admission::always);
}

// Until `left` is stored, a restart would make the world this server's again.
void HostedWorld::turn_away_in_move(const std::shared_ptr<PlayLink>& link) {
    acknowledgements_.emplace_back([link, move = marks_.move](const Status& stored) {
        const bool has_left = move.stage == Move::Stage::left && stored.ok();
        link->close(
            {.reason = has_left ? play::CloseReason::moved : play::CloseReason::server_restarting,
             .code = static_cast<std::uint32_t>(Code::unavailable),
             .message = "the world is held, since " + move.hold(),
             .address = has_left ? move.address : ""});
    });
}

void HostedWorld::have_clients_rejoin() {
    submit({[](Room& room) {
               room.drop_all(play::CloseReason::server_restarting,
                             {Code::unavailable, "", "the world is moving"});
           }},
           Admission::always);
}

// A sender tries anew only while the world is its own, so the earlier copy is nobody's.
void HostedWorld::give_way(std::string move_id, const Reply<WorldSummary>& reply) {
    const auto yield = [this, id = std::move(move_id)](Room& /*room*/) -> Result<WorldSummary> {
        if (marks_.move.stage != Move::Stage::arriving ||
            sender_of(marks_.move.id) != sender_of(id)) {
            return Status{Code::already_exists, "", "there is a world " + id_ + " already"};
        }
        marks_.move.id = sender_of(id);
        return summarise();
    };
    ask(yield, reply);
}

}  // namespace isostep::service
