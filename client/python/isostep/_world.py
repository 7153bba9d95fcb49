"""Reading any world, and stepping one of your own."""

import ctypes
import os
import threading
from ctypes import byref, c_void_p
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from isostep import _native
from isostep._native import call, call_for_bytes, call_for_list, encoded, sized, u32
from isostep._values import BODY, EVENT, POSE, SEAT, Event, Input, event_from_c, input_to_c
from isostep.v1.assets_pb2 import Asset
from isostep.v1.commands_pb2 import Batch, Command
from isostep.v1.frame_pb2 import Frame
from isostep.v1.queries_pb2 import Query, QueryResult
from isostep.v1.scene_pb2 import Scene


class WorldReader:
    """A client's world is the predicted one, but for its tick, hash and snapshot.

    Each array is a structured one of its own, filled by one call, so `bodies()["position"]` is a
    view of shape (n, 3).
    """

    def __init__(self, handle: c_void_p, owner: object = None) -> None:
        self._handle = handle
        self._owner = owner
        self._sizes: dict[str, int] = {}
        # Held while the library's own memory is being copied, or may be freed.
        self._lock = threading.Lock()

    @property
    def tick(self) -> int:
        return int(self._info().tick)

    @property
    def tick_rate(self) -> int:
        return int(self._info().tick_rate)

    @property
    def finished(self) -> bool:
        return bool(self._info().finished)

    @property
    def runs_rules(self) -> bool:
        """It has rules, and the library is the game's."""
        return bool(self._info().runs_rules)

    @property
    def hash(self) -> str:
        """16 hex digits."""
        bits = ctypes.c_uint64()
        call("world_hash", self._handle, byref(bits))
        return f"{bits.value:016x}"

    def poses(self) -> NDArray[Any]:
        """id, position, rotation (x, y, z, w) and awake, of every enabled body in id order."""
        return self._list("poses", POSE)

    def bodies(self) -> NDArray[Any]:
        """Those of every body, and linear_velocity, angular_velocity, type and enabled."""
        return self._list("bodies", BODY)

    def seats(self) -> NDArray[Any]:
        """id, body_id, occupied, dropped, reserved, and the last input: move, buttons and so on."""
        return self._list("seats", SEAT)

    def events(self) -> list[Event]:
        """Those of the last tick or, of a client, all that its last update brought."""
        with self._lock:
            return [event_from_c(row) for row in self._list("events", EVENT)]

    def body_name(self, body_id: int) -> str:
        return call_for_bytes("world_body_name", self._handle, u32("body_id", body_id)).decode()

    def player_id(self, seat_id: int) -> str:
        return call_for_bytes("world_player_id", self._handle, u32("seat_id", seat_id)).decode()

    def seat_data(self, seat_id: int) -> bytes:
        return call_for_bytes("world_seat_data", self._handle, u32("seat_id", seat_id))

    def game_data(self) -> bytes:
        return call_for_bytes("world_game_data", self._handle)

    def result(self) -> bytes:
        """Of a match that has finished."""
        return call_for_bytes("world_result", self._handle)

    def snapshot(self) -> bytes:
        return self._list("snapshot", np.dtype(np.uint8)).tobytes()

    def query(self, query: Query) -> QueryResult:
        answer = call_for_bytes("world_query", self._handle, *encoded(query, Query))
        return QueryResult.FromString(answer)

    def _info(self) -> _native.WorldInfo:
        info = _native.WorldInfo(ctypes.sizeof(_native.WorldInfo))
        call("world_info", self._handle, byref(info))
        return info

    def _list(self, name: str, dtype: np.dtype[Any]) -> NDArray[Any]:
        rows = call_for_list(f"world_{name}", dtype, self._handle, room=self._sizes.get(name, 0))
        self._sizes[name] = len(rows) + len(rows) // 8 + 8
        return rows


class World(WorldReader):
    """A world of your own, for one thread at a time. A step lets go of the interpreter's lock."""

    def __init__(
        self, source: Scene | str | os.PathLike[str] | bytes | None = None, workers: int = 1
    ) -> None:
        """From a scene, the path of a scene file or a level, or the bytes of a snapshot."""
        options = _native.WorldOptions(workers=u32("workers", workers))
        if isinstance(source, Scene):
            options.scene = _native.Bytes(*sized(source.SerializeToString()))
        elif isinstance(source, bytes):
            options.snapshot = _native.Bytes(*sized(source))
        elif source is not None:
            options.file = _native.text(source)
        handle, self._close = _native.create(self, "world", "create", options)
        super().__init__(handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._close()

    def set_input(self, seat_id: int, held: Input) -> None:
        """It holds until it is changed."""
        self._change("set_input", u32("seat_id", seat_id), byref(input_to_c(held)))

    def set_occupied(self, seat_id: int, occupied: bool = True) -> None:
        """A player joins or leaves in the next tick."""
        self._change("set_occupied", u32("seat_id", seat_id), int(bool(occupied)))

    def send_message(self, seat_id: int, data: bytes) -> None:
        self._change("send_message", u32("seat_id", seat_id), *sized(data))

    def step(self, ticks: int = 1) -> None:
        """With those and the scene's script. It stops early if the match finishes."""
        self._change("step", u32("ticks", ticks))

    def advance(self, frame: Frame) -> None:
        """Steps one tick by the frame alone."""
        self._change("advance", *encoded(frame, Frame))

    def apply(self, *commands: Command) -> list[int]:
        """At once, and whole or not at all. Returns the ids that they create."""
        batch = sized(Batch(commands=commands).SerializeToString())
        with self._lock:
            ids = call_for_list(
                "world_apply", np.dtype(np.uint32), self._handle, *batch, room=len(commands)
            )
        return [int(each) for each in ids]

    def add_asset(self, asset: Asset) -> str:
        digits = ctypes.create_string_buffer(65)
        self._change("add_asset", *encoded(asset, Asset), digits)
        return digits.value.decode()

    def save(self, slot: int = 0) -> None:
        """Keeps the state in memory under any number, in place of what was there."""
        self._change("save", u32("slot", slot))

    def restore(self, slot: int = 0) -> None:
        """Like `load`, it forgets the inputs."""
        self._change("restore", u32("slot", slot))

    def drop_save(self, slot: int = 0) -> None:
        self._change("drop_save", u32("slot", slot))

    def load(self, snapshot: bytes) -> None:
        self._change("load", *sized(snapshot))

    def _change(self, name: str, *arguments: object) -> None:
        with self._lock:
            call(f"world_{name}", self._handle, *arguments)
