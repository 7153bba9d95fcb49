"""The Python backend and client, against a real server."""

import subprocess
import unittest

import numpy as np
from isostep import (
    AXIS_MAX,
    Backend,
    Client,
    Code,
    Input,
    IsostepError,
    NoticeKind,
    ReplayVerdict,
    World,
    replay,
)
from isostep.v1 import world_service_pb2 as service
from isostep.v1.assets_pb2 import Asset
from isostep.v1.clock_pb2 import CLOCK_REAL_TIME
from isostep.v1.play_responses_pb2 import CLOSE_REASON_FINISHED
from programs import ARENA, BUILD, ProgramTest


class Served(ProgramTest):
    def notice(self, client, kind):
        return self.until(lambda: [each for each in client.update(10) if each.kind == kind])[0]

    def test_a_backend_steps_a_world_as_a_local_one_does(self):
        self.serve()
        self.backend.create_world("arena", ARENA)
        local = World(ARENA)
        local.step(50)
        self.assertEqual(self.backend.step_world("arena", 50).hash, local.hash)
        self.assertEqual(self.backend.hashes("arena")[50], local.hash)
        self.assertEqual(World(self.backend.snapshot("arena")).hash, local.hash)
        watch = service.WatchWorldRequest(world_id="arena")
        self.assertEqual(
            next(self.backend.stream(watch, service.WatchWorldResponse)).world.tick, 50
        )
        cone = Asset(hull={"points": [{}, {"x": 1}, {"y": 1}, {"z": 1}]})
        self.assertEqual(self.backend.upload_asset(cone), local.add_asset(cone))
        self.backend.destroy_world("arena")
        self.assertEqual(self.backend.worlds(), [])
        with self.assertRaises(IsostepError) as caught:
            self.backend.world("arena")
        self.assertEqual(caught.exception.code, Code.NOT_FOUND)
        self.assertRaises(TypeError, self.backend.call, watch, service.GetWorldResponse)
        self.assertRaisesRegex(IsostepError, "is no web port", Client, f"ws://{self.grpc}", "arena")
        self.backend.close()
        self.assertRaisesRegex(IsostepError, "closed", self.backend.worlds)

    def test_a_desync_is_listed_and_its_evidence_replays(self):
        self.serve()
        self.backend.create_world("arena", ARENA, clock=CLOCK_REAL_TIME)
        self.finish(self.start(BUILD / "bin/bot", self.grpc, "arena", "200", "190"))
        [desync] = self.until(self.backend.desyncs)
        (self.folder / "evidence.db").write_bytes(self.backend.evidence(desync.number))
        result = replay(self.folder / "evidence.db")
        self.assertEqual((result.verdict, result.tick), (ReplayVerdict.AGREES, 190))
        self.assertIn("position.x", result.summary)

    def test_each_kind_of_client_moves_and_hears_the_result(self):
        self.serve()
        kinds = [{"predicts": True}, {"thin": True}, {"udp": False}]
        for number, (address, kind) in enumerate(
            (a, k) for a in (self.grpc, f"ws://{self.http}") for k in kinds
        ):
            with self.subTest(address=address, **kind):
                self.backend.create_world(f"w{number}", ARENA, clock=CLOCK_REAL_TIME)
                client = self.enterContext(Client(address, f"w{number}", seat_id=3, **kind))
                client.set_input(Input(move_z=-AXIS_MAX))
                if client.info.thin:
                    client.set_view(50, np.zeros(3))
                while client.world.bodies()["position"][3, 2] > 1.5:
                    self.notice(client, NoticeKind.TICKED)
                self.backend.finish_world(f"w{number}", b"won")
                self.assertEqual(self.backend.wait_for_result(f"w{number}").result, b"won")
                ended = self.notice(client, NoticeKind.ENDED)
                self.assertEqual((ended.code, ended.close_reason), (Code.OK, CLOSE_REASON_FINISHED))
                self.assertEqual((ended.result, client.world.result()), (b"won", b"won"))
                self.assertTrue(client.world.finished)
                self.assertRaisesRegex(IsostepError, "has ended", client.set_ready)

    def test_tls_and_tokens_hold_on_both_ports(self):
        key, certificate, keys = (self.folder / name for name in ("tls.key", "tls.crt", "keys"))
        request = "openssl req -x509 -nodes -subj /CN=t -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(
            [*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
        )
        keys.write_text("k" * 40)

        def token(*flags):
            return subprocess.check_output(
                [BUILD / "bin/isostep", "token", "--key", keys, *flags], text=True
            )

        trust = {"tls_authorities": certificate.read_text()}
        flags = ["--tls-certificate", certificate, "--tls-key", key, "--token-keys", keys]
        self.serve(*flags, token=token("--role", "backend"), tls=True, **trust)
        self.backend.create_world("arena", ARENA)
        with (
            self.assertRaises(IsostepError) as caught,
            Backend(self.grpc, tls=True, **trust) as stranger,
        ):
            stranger.worlds()
        self.assertEqual(caught.exception.code, Code.UNAUTHENTICATED)

        players = token("--role", "player", "--world", "arena", "--seat", "2")
        for address, tls in (self.grpc, True), (f"wss://{self.http}", False):
            with Client(address, "arena", token=players, tls=tls, **trust) as client:
                self.assertEqual(client.info.seat_id, 2)
                client.renew_token(players)
            with self.assertRaises(IsostepError) as caught:
                Client(address, "arena", tls=tls, **trust)
            self.assertEqual(caught.exception.code, Code.UNAUTHENTICATED)
        web = f"wss://{self.http}"
        for wrong in {}, trust | {"tls_server_name": "another"}:
            self.assertRaisesRegex(
                IsostepError, "certificate", Client, web, "arena", token=players, **wrong
            )


if __name__ == "__main__":
    unittest.main()
