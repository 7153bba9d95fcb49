"""The C library, and the structs of isostep.h."""

import ctypes
import functools
import operator
import os
import weakref
from collections.abc import Callable
from ctypes import (
    Structure,
    byref,
    c_char_p,
    c_float,
    c_int32,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from ctypes.util import find_library
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from google.protobuf.message import Message
from numpy.typing import NDArray

from isostep._errors import Code, failure

T = TypeVar("T")
M = TypeVar("M", bound=Message)


def _each(kind: type[Any], names: str) -> list[tuple[str, type[Any]]]:
    return [(name, kind) for name in names.split()]


class Bytes(Structure):
    _fields_ = (("data", c_char_p), ("size", c_size_t))


class WorldOptions(Structure):
    _fields_ = (
        *_each(c_uint32, "struct_size workers"),
        ("file", c_char_p),
        *_each(Bytes, "scene snapshot"),
        ("rules", c_void_p),
    )


class WorldInfo(Structure):
    _fields_ = (
        *_each(c_uint32, "struct_size tick_rate"),
        ("tick", c_uint64),
        *_each(c_uint32, "finished seat_count runs_rules rules_version"),
    )


class Input(Structure):
    _fields_ = (
        *_each(c_int32, "move_x move_y move_z"),
        *_each(c_uint32, "buttons view_yaw"),
        ("view_pitch", c_int32),
        ("data_size", c_uint32),
        ("data", ctypes.c_uint8 * 32),
    )


class ClientOptions(Structure):
    _fields_ = (
        *_each(c_uint32, "struct_size seat_id"),
        *_each(c_char_p, "address world_id player_id token tls_authorities tls_server_name"),
        ("resume_token", Bytes),
        ("labels", ctypes.POINTER(c_char_p)),
        ("label_count", c_size_t),
        ("rules", c_void_p),
        *_each(c_uint32, "tls spectator thin predicts no_udp no_reconnect not_ready workers"),
        *_each(c_uint32, "join_timeout_ms reconnect_timeout_ms"),
        *_each(c_uint32, "simulated_round_trip_ms simulated_jitter_ms"),
        ("simulated_loss", c_float),
        ("max_prediction_ticks", c_uint32),
    )


class ClientInfo(Structure):
    _fields_ = (
        *_each(c_uint32, "struct_size seat_id active thin paused uses_udp"),
        *_each(c_uint64, "predicted_tick rollbacks reconnects missing_inputs"),
        *_each(c_float, "round_trip_ms jitter_ms loss"),
        ("input_delay_ticks", c_uint32),
    )


class Replay(Structure):
    _fields_ = (
        *_each(c_uint32, "struct_size verdict"),
        *_each(c_uint64, "tick hash"),
        ("summary", c_char_p),
    )


@functools.cache
def library() -> ctypes.CDLL:
    """That of ISOSTEP_LIBRARY, or else the package's own, or else the system's."""
    own = Path(__file__).with_name("isostep.library")
    name = os.environ.get("ISOSTEP_LIBRARY") or (
        str(own) if own.exists() else find_library("isostep")
    )
    if not name:
        raise OSError("libisostep was not found. Install it, or put its path in ISOSTEP_LIBRARY")
    loaded = ctypes.CDLL(name)
    loaded.isostep_last_error.restype = c_char_p
    return loaded


def call(name: str, *arguments: object) -> None:
    if status := getattr(library(), f"isostep_{name}")(*arguments):
        raise failure(status, library().isostep_last_error().decode(errors="replace"))


def call_for_list(
    name: str, dtype: np.dtype[Any], *arguments: object, room: int = 0
) -> NDArray[Any]:
    """Calls a function that fills a list, again if `room` was too little."""
    count = c_size_t()
    while True:
        rows = np.empty(room, dtype)
        place = (c_void_p(rows.ctypes.data), c_size_t(room), byref(count))
        status = getattr(library(), f"isostep_{name}")(*arguments, *place)
        if status == Code.OK:
            return rows[: count.value]
        if status != Code.OUT_OF_RANGE or count.value <= room:
            raise failure(status, library().isostep_last_error().decode(errors="replace"))
        room = count.value


def call_for_bytes(name: str, *arguments: object, room: int = 256) -> bytes:
    return call_for_list(name, np.dtype(np.uint8), *arguments, room=room).tobytes()


def whole(name: str, value: int, low: int = 0, high: int = 2**32 - 1) -> int:
    """ctypes would wrap one that is out of range."""
    if not low <= operator.index(value) <= high:
        raise failure(Code.INVALID_ARGUMENT, f"{name}: must be from {low} to {high}")
    return operator.index(value)


def of_type(value: T, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, not {type(value).__name__}")
    return value


def encoded(message: M, kind: type[M]) -> tuple[bytes, c_size_t]:
    return sized(of_type(message, kind).SerializeToString())


def u32(name: str, value: int) -> c_uint32:
    return c_uint32(whole(name, value))


def text(value: str | os.PathLike[str]) -> bytes:
    utf8 = of_type(os.fspath(value), str).encode(errors="surrogateescape")
    if b"\0" in utf8:
        raise failure(Code.INVALID_ARGUMENT, "a text must not hold the character 0")
    return utf8


def sized(data: bytes) -> tuple[bytes, c_size_t]:
    own = memoryview(data).tobytes()
    return own, c_size_t(len(own))


def create(
    owner: object, kind: str, maker: str, options: Structure
) -> tuple[c_void_p, Callable[[], None]]:
    """A handle, and what closes it. That is also done when `owner` is collected."""
    handle = c_void_p()
    options.struct_size = ctypes.sizeof(options)
    call(f"{kind}_{maker}", byref(options), byref(handle))
    finalizer = weakref.finalize(owner, getattr(library(), f"isostep_{kind}_destroy"), handle)

    def close() -> None:
        if finalizer.alive:
            call(f"{kind}_destroy", handle)
            finalizer.detach()

    return handle, close
