"""A local world from Python, against physics and against the program."""

import json
import pickle
import random
import subprocess
import unittest

import numpy as np
from isostep import (
    AXIS_MAX,
    Code,
    EventKind,
    Input,
    IsostepError,
    ReplayVerdict,
    World,
    read_scene,
    replay,
)
from isostep.v1.commands_pb2 import Command
from isostep.v1.queries_pb2 import Query
from programs import ARENA, BUILD, ROOT, ProgramTest

BALL = {"name": "bäll", "position": {"y": 5}, "mass": 2, "shapes": [{"sphere": {"radius": 0.5}}]}


class LocalWorld(ProgramTest):
    def test_a_ball_falls_and_takes_an_impulse(self):
        with World() as world:
            [ball] = world.apply(Command(create_body=BALL))
            world.apply(Command(apply_impulse={"id": ball, "impulse": {"x": 6}}))
            world.step(30)
            np.testing.assert_allclose(world.bodies()["linear_velocity"], [[3, -9.81 / 2, 0]], 1e-4)
            self.assertEqual(world.poses()["position"].shape, (1, 3))
            self.assertEqual((world.tick, world.tick_rate, world.body_name(ball)), (30, 60, "bäll"))

    def test_each_example_has_the_programs_hash_and_its_recording_replays(self):
        record = self.folder / "run.db"
        for scene in [
            *(ROOT / "examples/scenes").glob("*.json"),
            ROOT / "examples/levels/yard.gltf",
        ]:
            run = [
                BUILD / "bin/isostep",
                "run",
                scene,
                "--ticks",
                "200",
                "--json",
                "--record",
                record,
            ]
            wanted = json.loads(subprocess.check_output(run))["hash"]
            for world in World(scene), World(read_scene(scene), workers=2):
                world.step(200)
                self.assertEqual(world.hash, wanted, scene)
            self.assertEqual(
                (replay(record).verdict, replay(record).hash), (ReplayVerdict.AGREES, wanted)
            )

    def test_any_inputs_give_one_hash_after_a_restore_or_from_a_snapshot(self):
        def play(world, seed):
            dice = random.Random(seed)
            for _ in range(20):
                move = dice.randint(-AXIS_MAX, AXIS_MAX)
                world.set_input(dice.randint(1, 3), Input(move_z=move, data=dice.randbytes(32)))
                world.step(dice.randint(1, 9))
            return world.hash

        world = World(ARENA)
        for seed in range(10):
            world.save()
            world.restore()
            other = World(world.snapshot())
            first = play(world, seed)
            world.restore()
            self.assertEqual((play(world, seed), play(other, seed)), (first, first))

    def test_events_seats_and_queries_are_read(self):
        world = World(ARENA)
        world.set_occupied(2)
        world.set_input(2, Input(buttons=5))
        world.step()
        begun = [each for each in world.events() if each.kind == EventKind.CONTACT_BEGIN]
        self.assertIn((1, 2), [(each.body_a, each.body_b) for each in begun])
        self.assertEqual(world.seats()[["occupied", "buttons"]].tolist(), [(0, 0), (1, 5), (0, 0)])
        down = Query(ray={"origin": {"y": 9}, "translation": {"y": -20}})
        self.assertAlmostEqual(world.query(down).hits[0].distance, 7, delta=0.02)

    def test_each_mistake_is_the_usual_exception(self):
        world = World(ARENA)
        for mistake in (
            lambda: world.step(-1),
            lambda: world.set_input(1, Input(move_x=2**32)),
            lambda: world.set_input(1, Input(data=bytes(33))),
            lambda: World("a\0b"),
        ):
            self.assertRaises(ValueError, mistake)
        self.assertRaises(TypeError, world.step, 1.5)
        self.assertRaises(TypeError, world.set_input, 1, {"move_x": 1})
        for call in world.load, world.query, world.advance, world.add_asset, world.apply:
            self.assertRaises(TypeError, call, 1.5)
        self.assertRaisesRegex(IsostepError, "not finished", world.result)
        with self.assertRaises(IsostepError) as caught:
            world.restore(3)
        self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).code, Code.NOT_FOUND)
        world.close()
        world.close()
        self.assertRaisesRegex(ValueError, "destroyed", world.poses)


if __name__ == "__main__":
    unittest.main()
