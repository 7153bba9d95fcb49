"""A predicting player that steers in circles until the match ends, and prints each tick's hash."""

import sys

from isostep import AXIS_MAX, Client, Input, NoticeKind


def play(address: str, world_id: str) -> str | None:
    with Client(address, world_id, predicts=True) as client:
        print("runs rules:", "yes" if client.world.runs_rules else "no")
        while True:
            client.set_input(Input(move_z=-AXIS_MAX, view_yaw=client.world.tick * 400 % 65536))
            for notice in client.update(wait_ms=10):
                if notice.kind in (NoticeKind.TICKED, NoticeKind.DESYNCED):
                    print("tick", notice.tick, notice.hash)
                elif notice.kind == NoticeKind.ENDED:
                    return notice.text or None


sys.exit(play(*sys.argv[1:]) if len(sys.argv) == 3 else "usage: bot.py ADDRESS WORLD")
