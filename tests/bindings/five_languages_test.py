"""C++, C, C#, Python and TypeScript play one match of football."""

import os
import sys
import unittest
from unittest import mock

from isostep import read_scene
from isostep.v1.clock_pb2 import CLOCK_REAL_TIME
from programs import BUILD, ROOT, ProgramTest, dotnet_program

TICKS = 600
BOTS = ROOT / "examples/bots"


def pitch_for_five():
    scene = read_scene(ROOT / "examples/football/pitch.json")
    scene.bodies.append(scene.bodies[-1])
    scene.seats.append(scene.seats[-1])
    scene.bodies[-1].position.x = 12
    scene.bodies[-1].id = scene.seats[-1].body_id = 15
    scene.seats[-1].id = 5
    return scene


class FiveLanguages(ProgramTest):
    def test_all_agree_on_every_hash(self):
        self.serve(program=BUILD / "bin/football")
        self.backend.create_world("cup", pitch_for_five(), clock=CLOCK_REAL_TIME, paused=True)
        web, slim = f"ws://{self.http}", self.as_isostep("libfootball_slim.so")
        module = ROOT / "build/wasm/bin/football.wasm"
        # The first has no rules, and each of the others its own build of them.
        cpp = self.start(BUILD / "bin/bot", self.grpc, "cup", str(TICKS))
        others = [
            self.start(BUILD / "bin/c_bot", web, "cup", LD_PRELOAD=slim / "libisostep.so"),
            self.start(*dotnet_program("Bot"), web, "cup", LD_LIBRARY_PATH=slim),
            self.start(sys.executable, BOTS / "bot.py", self.grpc, "cup", PYTHONUNBUFFERED=1),
            self.start("node", BOTS / "bot.js", web, "cup", module),
        ]
        seats = self.play("cup", [cpp, *others], TICKS)

        self.assertEqual([seat.thin for seat in seats], [False] * 5)
        for bot in others[:3]:
            self.assertIn("runs rules: yes", self.output(bot))
        for bot in others:
            self.assert_has_every_hash(bot, "cup", TICKS)
        # It checks every hash, and prints each hundredth.
        self.assertEqual(self.hashes_of(cpp)[TICKS], self.backend.hashes("cup")[TICKS])
        self.assertNotIn("desynced", self.output(cpp))


if __name__ == "__main__":
    with mock.patch.dict(os.environ, ISOSTEP_LIBRARY=str(BUILD / "lib/libfootball.so")):
        unittest.main()
