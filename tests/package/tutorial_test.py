"""Follows docs/tutorial.md in ./crates, with the installation at PREFIX."""

import os
import secrets
import subprocess
import sys
import threading
import unittest
from pathlib import Path

GAME = Path("crates").resolve()
PREFIX = Path(os.environ["PREFIX"]).resolve()
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{PREFIX / 'bin'}{os.pathsep}{os.environ['PATH']}",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
}
TIMEOUT_S = 600
PLAYERS = ("ada", "ben")


class Tutorial(unittest.TestCase):
    def start(self, *command: str) -> subprocess.Popen[str]:
        """It is killed after the test, or after the timeout, which ends any wait for its output."""
        process = self.enterContext(
            subprocess.Popen(command, cwd=GAME, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True)
        )
        self.addCleanup(process.kill)
        watchdog = threading.Timer(TIMEOUT_S, process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        return process

    def await_line(self, process: subprocess.Popen[str], start: str) -> str:
        """Returns the rest of the first line that starts so."""
        for line in process.stdout or ():
            if line.startswith(start):
                return line.removeprefix(start).strip()
        self.fail(f"{process.args!r} ended before it printed {start!r}")

    def finish(self, process: subprocess.Popen[str]) -> str:
        """Returns the rest of its output."""
        output = "".join(process.stdout or ())
        self.assertEqual(process.wait(), 0, f"{process.args!r}\n{output}")
        return output

    def execute(self, *command: str) -> str:
        return self.finish(self.start(*command))

    def test_two_bots_score_without_a_desync(self) -> None:
        self.execute("isostep", "import", "depot.gltf")
        self.execute(
            "cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_PREFIX_PATH={PREFIX}"
        )
        self.execute("cmake", "--build", "build")
        played = self.execute("build/crates", "run", "match.json", "--ticks", "2000")
        self.assertIn('finished with the result "0"', played)
        checked = self.execute("build/crates", "check", "match.json", "--ticks", "1800")
        self.assertIn("in sync", checked)
        prefix = f"-p:IsostepPrefix={PREFIX}"
        self.execute("dotnet", "build", "bot", "-o", "build/bot", "--disable-build-servers", prefix)

        (GAME / "token.keys").write_text(secrets.token_hex(32))
        ports = ("--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
        server = self.start("build/crates", "serve", *ports, "--token-keys", "token.keys")
        address = self.await_line(server, "listening on ")
        web = "ws://" + self.await_line(server, "http on ")
        backend = self.start(sys.executable, "backend.py", address, "token.keys", "depot", *PLAYERS)
        self.await_line(backend, "waiting for the players")
        bots = [
            self.start("dotnet", "build/bot/Bot.dll", web, "depot", f"{player}.token")
            for player in PLAYERS
        ]

        # A bot that desyncs prints a line more.
        outputs = [self.finish(bot) for bot in bots]
        result = self.finish(backend)
        self.assertRegex(result, r"\Ascore [1-4] at tick \d+, 0 desyncs\n\Z")
        self.assertEqual(outputs, [f"score {result.split()[1]}\n"] * len(PLAYERS))
        server.terminate()
        self.finish(server)


if __name__ == "__main__":
    unittest.main()
