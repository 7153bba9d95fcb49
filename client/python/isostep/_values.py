"""Inputs, events, and the rows of NumPy's arrays."""

import ctypes
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from isostep import _native
from isostep._native import whole

AXIS_MAX = 32767

Vector = tuple[float, float, float]


def _row(*fields: tuple[str, str]) -> np.dtype[Any]:
    return np.dtype(list(fields), align=True)


_POSE = (("position", "3f8"), ("rotation", "4f4"), ("id", "u4"), ("awake", "u4"))
POSE = _row(*_POSE)
BODY = _row(
    *_POSE,
    ("linear_velocity", "3f4"),
    ("angular_velocity", "3f4"),
    ("type", "u4"),
    ("enabled", "u4"),
)
SEAT = _row(
    *((name, "u4") for name in ("id", "body_id", "occupied", "dropped", "reserved")),
    ("move", "3i4"),
    ("buttons", "u4"),
    ("view_yaw", "u4"),
    ("view_pitch", "i4"),
    ("data_size", "u4"),
    ("data", "32u1"),
)
EVENT = _row(
    ("tick", "u8"),
    ("id", "u8"),
    ("point", "3f8"),
    ("normal", "3f4"),
    ("speed", "f4"),
    ("numbers", "14u4"),
    ("data", "2P"),
)


@dataclass(frozen=True)
class Input:
    """What a player does on one tick, as in isostep.v1.Input."""

    move_x: int = 0
    move_y: int = 0
    move_z: int = 0
    buttons: int = 0
    view_yaw: int = 0
    view_pitch: int = 0
    data: bytes = b""


def input_to_c(it: Input) -> _native.Input:
    _native.of_type(it, Input)
    own = _native.Input(
        buttons=whole("buttons", it.buttons), view_yaw=whole("view_yaw", it.view_yaw)
    )
    for name in ("move_x", "move_y", "move_z", "view_pitch"):
        setattr(own, name, whole(name, getattr(it, name), -AXIS_MAX, AXIS_MAX))
    own.data_size = whole("the size of data", len(it.data), 0, len(own.data))
    own.data[: own.data_size] = it.data
    return own


class EventKind(IntEnum):
    WAKE = 1
    CONTACT_BEGIN = 2
    HIT = 3
    CONTACT_END = 4
    SENSOR_ENTER = 5
    SENSOR_EXIT = 6
    JOINT_BREAK = 7
    OUT_OF_BOUNDS = 8
    SLEEP = 9
    GAME = 1000
    MESSAGE = 1001


class Certainty(IntEnum):
    PREDICTED = 1
    CONFIRMED = 2
    CANCELLED = 3


@dataclass(frozen=True)
class Event:
    """Something that happened in a tick, as IsostepEvent. Compare its kind with EventKind."""

    tick: int
    id: int
    point: Vector
    normal: Vector
    speed: float
    data: bytes
    kind: int
    certainty: int
    is_new: int
    body_a: int
    shape_a: int
    child_a: int
    tag_a: int
    body_b: int
    shape_b: int
    child_b: int
    tag_b: int
    joint_id: int
    seat_id: int
    game_kind: int


def named(number: int, names: type[IntEnum]) -> int:
    """A later library may give a number that has no name here."""
    return names(number) if number in list(names) else number


def bytes_at(place: Any) -> bytes:
    """Copies an IsostepBytes."""
    return ctypes.string_at(int(place[0]), int(place[1])) if place[1] else b""


def event_from_c(row: Any) -> Event:
    tick, number, point, normal, speed, numbers, data = row.tolist()
    places: Any = (tuple(point.tolist()), tuple(normal.tolist()))
    kind, certainty, *rest = numbers.tolist()
    kinds = named(kind, EventKind), named(certainty, Certainty)
    return Event(tick, number, places[0], places[1], speed, bytes_at(data), *kinds, *rest)
