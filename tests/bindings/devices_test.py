"""The slim library plays as a Windows DLL under Wine, and on AArch64 under qemu. `.ci/run devices`
builds those and runs this."""

import os
import unittest
from pathlib import Path

from isostep.v1.clock_pb2 import CLOCK_REAL_TIME
from programs import ARENA, ROOT, ProgramTest

TICKS = 300
# Its folders windows and aarch64 have the libraries that the slim one needs.
PREFIXES = Path(os.environ["ISOSTEP_DEVICE_PREFIXES"])


class Devices(ProgramTest):
    def test_both_join_by_websocket_go_on_by_udp_and_have_every_hash(self):
        self.serve()
        self.backend.create_world("arena", ARENA, clock=CLOCK_REAL_TIME, paused=True)
        match = [f"ws://{self.http}", "arena"]
        wine = {
            "WINEPREFIX": ROOT / "build/windows/wine",
            "WINEPATH": PREFIXES / "windows/Library/bin",
            "WINEDEBUG": "-all",
        }
        qemu = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
        bots = [
            self.start("wine", ROOT / "build/windows/bin/c_bot.exe", *match, **wine),
            self.start(*qemu, ROOT / "build/aarch64/bin/c_bot", *match),
        ]
        seats = self.play("arena", bots, TICKS)
        self.assertEqual([seat.uses_udp for seat in seats], [True, True])
        for bot in bots:
            self.assert_has_every_hash(bot, "arena", TICKS)


if __name__ == "__main__":
    unittest.main()
