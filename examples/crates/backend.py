"""Starts a match, writes each player's token to NAME.token, and prints the result."""

import subprocess
import sys
from pathlib import Path

from isostep import Backend
from isostep.v1.clock_pb2 import CLOCK_REAL_TIME
from isostep.v1.match_pb2 import MatchSettings

SCENE = Path(__file__).with_name("match.json")


def make_token(keys: str, role: str, *claims: str) -> str:
    command = ["isostep", "token", "--key", keys, "--role", role, *claims]
    return subprocess.check_output(command, text=True)


def host(address: str, keys: str, world_id: str, *players: str) -> None:
    with Backend(address, token=make_token(keys, "backend")) as backend:
        match = MatchSettings(wait_for_players=True)
        backend.create_world(world_id, SCENE, clock=CLOCK_REAL_TIME, paused=True, match=match)
        for player in players:
            seat = backend.reserve_seat(world_id, player)
            token = make_token(keys, "player", "--world", world_id, "--subject", player)
            Path(f"{player}.token").write_text(token)
            print(f"{player} has seat {seat.seat_id}")
        backend.resume_world(world_id)
        print("waiting for the players", flush=True)

        world = backend.wait_for_result(world_id)
        print(f"score {world.result.decode()} at tick {world.tick}, {world.desync_count} desyncs")


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit("usage: backend.py ADDRESS KEYS WORLD PLAYER...")
    host(*sys.argv[1:])
