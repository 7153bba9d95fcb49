"""Scene files and recordings."""

import ctypes
import os
from dataclasses import dataclass
from enum import IntEnum

from isostep import _native
from isostep.v1.scene_pb2 import Scene

# Room that is not filled costs nothing, and with too little the file is read twice.
_SCENE_ROOM_BYTES = 64 << 20


def read_scene(file: str | os.PathLike[str]) -> Scene:
    """A scene's JSON or a level, with all that it names."""
    encoded = _native.call_for_bytes("read_scene", _native.text(file), room=_SCENE_ROOM_BYTES)
    return Scene.FromString(encoded)


class ReplayVerdict(IntEnum):
    # Every hash here is the recorded one or, of evidence, the server's.
    AGREES = 1
    # Of evidence: this machine gets the hash of the replica that desynced.
    AS_REPLICA = 2
    DIFFERS = 3


@dataclass(frozen=True)
class Replay:
    verdict: ReplayVerdict
    tick: int
    hash: str
    summary: str


def replay(file: str | os.PathLike[str]) -> Replay:
    """Runs a recording or a desync's evidence on this machine."""
    own = _native.Replay(ctypes.sizeof(_native.Replay))
    _native.call("replay", _native.text(file), None, ctypes.byref(own))
    summary = own.summary.decode(errors="replace")
    return Replay(ReplayVerdict(own.verdict), own.tick, f"{own.hash:016x}", summary)
