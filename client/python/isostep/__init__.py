"""Isostep from Python. The messages of NAME.proto are in isostep.v1.NAME_pb2."""

from isostep._backend import Backend
from isostep._client import Client, ClientInfo, LoadCause, Notice, NoticeKind
from isostep._errors import Code, InvalidArgumentError, IsostepError
from isostep._files import Replay, ReplayVerdict, read_scene, replay
from isostep._values import AXIS_MAX, Certainty, Event, EventKind, Input
from isostep._world import World, WorldReader

__all__ = [
    "AXIS_MAX",
    "Backend",
    "Certainty",
    "Client",
    "ClientInfo",
    "Code",
    "Event",
    "EventKind",
    "Input",
    "InvalidArgumentError",
    "IsostepError",
    "LoadCause",
    "Notice",
    "NoticeKind",
    "Replay",
    "ReplayVerdict",
    "World",
    "WorldReader",
    "read_scene",
    "replay",
]
