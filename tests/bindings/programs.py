"""Servers and bots as processes, each ended with the test that started it."""

import os
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from isostep import Backend
from isostep.v1.match_pb2 import PRESENCE_CONNECTED

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ISOSTEP_TEST_BUILD", ROOT / "build/release"))
ARENA = ROOT / "examples/scenes/arena.json"
DOTNET = os.environ.get("ISOSTEP_DOTNET", "dotnet")
# It only turns a hang into a failure.
PATIENCE_S = 120


def dotnet_program(name):
    return [DOTNET, ROOT / f"build/dotnet/bin/{name}/release/{name}.dll"]


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.outputs = {}

    def start(self, *command, **variables):
        output = self.folder / f"{len(self.outputs)}.txt"
        with output.open("w") as file:
            environment = os.environ | {name: str(value) for name, value in variables.items()}
            process = subprocess.Popen(command, stdout=file, stderr=file, env=environment)
        self.outputs[process] = output
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def output(self, process):
        return self.outputs[process].read_text()

    def finish(self, process):
        self.assertEqual(process.wait(PATIENCE_S), 0, self.output(process))
        return self.output(process)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not (value := condition()):
            failed = any(process.poll() for process in self.outputs)
            if failed or time.monotonic() > deadline:
                self.fail("\n".join(self.output(each)[-500:] for each in self.outputs))
            time.sleep(0.01)
        return value

    def serve(self, *flags, program=BUILD / "bin/isostep", **credentials):
        """Sets `grpc`, `http` and `backend`."""
        anywhere = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        server = self.start(program, "serve", *anywhere, "--workers", "1", *flags)
        self.http = self.until(lambda: re.search(r"http on (\S+)\n", self.output(server)))[1]
        self.grpc = re.search(r"listening on (\S+)\n", self.output(server))[1]
        self.backend = self.enterContext(Backend(self.grpc, **credentials))
        return server

    def as_isostep(self, library):
        """A folder in which the library has the name that programs load."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        (folder / "libisostep.so").symlink_to(BUILD / "lib" / library)
        return folder

    def play(self, world_id, bots, ticks):
        """Starts a paused world once all have joined. Returns its seats, as they were halfway."""

        def joined():
            return [
                seat for seat in self.backend.seats(world_id) if seat.presence == PRESENCE_CONNECTED
            ]

        self.until(lambda: len(joined()) == len(bots))
        self.backend.resume_world(world_id)
        self.until(lambda: self.backend.world(world_id).tick >= ticks // 2)
        seats = joined()
        self.until(lambda: all(f"tick {ticks} " in self.output(bot) for bot in bots))
        self.assertEqual(self.backend.finish_world(world_id).desync_count, 0)
        return seats

    def hashes_of(self, bot):
        lines = re.findall(r"^tick (\d+) (\w{16})$", self.finish(bot), re.MULTILINE)
        return {int(tick): digits for tick, digits in lines}

    def assert_has_every_hash(self, bot, world_id, ticks):
        own, servers = self.hashes_of(bot), self.backend.hashes(world_id)
        wanted = range(1, ticks + 1)
        self.assertEqual([own.get(tick) for tick in wanted], [servers[tick] for tick in wanted])
