"""The scene schema, as an outside validator reads it."""

import json
import unittest
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "proto/scene.schema.json").read_text())


def is_valid(scene):
    return jsonschema.Draft7Validator(SCHEMA).is_valid(scene)


class SceneSchema(unittest.TestCase):
    def test_it_is_a_schema(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)

    def test_it_takes_the_examples(self):
        texts = [path.read_text() for path in (ROOT / "examples/scenes").glob("*.json")]
        self.assertGreater(len(texts), 2)
        for text in texts:
            lines = [line for line in text.splitlines() if not line.lstrip().startswith("//")]
            jsonschema.validate(json.loads("\n".join(lines)), SCHEMA)

    def test_it_takes_each_spelling(self):
        self.assertTrue(
            is_valid(
                {
                    "$schema": "scene.schema.json",
                    "levels": [{"file": "a.glb", "units": "cm", "up": "Z", "firstId": "7"}],
                    "bodies": [
                        {"type": "BODY_TYPE_STATIC", "position": [1, " +2 ", "3e0"]},
                        {"type": "Static", "linearVelocity": {"x": 1}, "bullet": "true"},
                    ],
                }
            )
        )

    def test_it_refuses_what_the_reader_does(self):
        for body in (
            {"postion": {}},
            {"position": [1, 2]},
            {"rotation": [0, 0, 0, 1]},
            {"type": "statik"},
            {"mass": "heavy"},
            {"linearVelocity": 1},
            {"id": 1.5},
        ):
            self.assertFalse(is_valid({"bodies": [body]}), body)


if __name__ == "__main__":
    unittest.main()
