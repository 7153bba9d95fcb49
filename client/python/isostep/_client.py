"""A player or a spectator."""

import ctypes
from collections.abc import Mapping
from ctypes import byref, c_char_p, c_void_p
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Self, get_type_hints

import numpy as np

from isostep import _native
from isostep._errors import Code
from isostep._native import call, sized, text, u32
from isostep._values import Input, Vector, bytes_at, input_to_c, named
from isostep._world import WorldReader

_NOTICE = np.dtype(
    [
        ("ticks", "3u8"),
        ("kind", "u4"),
        ("code", "i4"),
        ("why", "2u4"),
        ("text", "P"),
        ("result", "2P"),
    ],
    align=True,
)


class NoticeKind(IntEnum):
    LOADED = 1
    TICKED = 2
    DESYNCED = 3
    AUDITED = 4
    RECONNECTING = 5
    INPUT_REJECTED = 6
    BECAME_THIN = 7
    ENDED = 8
    RESUMED = 9


class LoadCause(IntEnum):
    JOIN = 1
    DESYNC = 2
    RESET = 3
    RESUME = 4


@dataclass(frozen=True)
class Notice:
    """What has become of a client, as IsostepNotice. Compare its kind with NoticeKind."""

    kind: int
    tick: int
    hash: str
    server_hash: str
    code: Code
    # Of ENDED: an isostep.v1.CloseReason, or 0 if the server gave none.
    close_reason: int
    load_cause: int
    text: str
    result: bytes


@dataclass(frozen=True)
class ClientInfo:
    seat_id: int
    active: bool
    thin: bool
    paused: bool
    uses_udp: bool
    predicted_tick: int
    rollbacks: int
    reconnects: int
    missing_inputs: int
    round_trip_ms: float
    jitter_ms: float
    loss: float
    input_delay_ticks: int


def _notice(row: Any) -> Notice:
    tick, own, server = row["ticks"].tolist()
    close_reason, load_cause = row["why"].tolist()
    said = ctypes.string_at(int(row["text"])).decode(errors="replace")
    hashes = f"{own:016x}", f"{server:016x}"
    return Notice(
        named(int(row["kind"]), NoticeKind),
        tick,
        *hashes,
        Code(row["code"]),
        close_reason,
        named(load_cause, LoadCause),
        said,
        bytes_at(row["result"]),
    )


class Client:
    """It has no thread, so call `update` often. docs/client.md says more of each option."""

    def __init__(
        self,
        address: str,
        world_id: str,
        *,
        seat_id: int = 0,
        player_id: str = "",
        token: str = "",
        spectator: bool = False,
        thin: bool = False,
        predicts: bool = False,
        udp: bool = True,
        ready_when_loaded: bool = True,
        tls: bool = False,
        tls_authorities: str = "",
        tls_server_name: str = "",
        resume_token: bytes = b"",
        labels: Mapping[str, str] | None = None,
        join_timeout_ms: int = 30_000,
        reconnect_timeout_ms: int = 30_000,
    ) -> None:
        """Blocks until the state is held. The address is gRPC's HOST:PORT, or a web port's URL.

        If the match has finished already, the world is empty and the one notice is ENDED.
        """
        words = [text(word) for label in (labels or {}).items() for word in label]
        texts = (address, world_id, player_id, token, tls_authorities, tls_server_name)
        options = _native.ClientOptions(
            0,
            u32("seat_id", seat_id),
            *map(text, texts),
            resume_token=_native.Bytes(*sized(resume_token)),
            labels=(c_char_p * len(words))(*words),
            label_count=len(words) // 2,
            tls=tls,
            spectator=spectator,
            thin=thin,
            predicts=predicts,
            no_udp=not udp,
            no_reconnect=reconnect_timeout_ms == 0,
            not_ready=not ready_when_loaded,
            join_timeout_ms=u32("join_timeout_ms", join_timeout_ms),
            reconnect_timeout_ms=u32("reconnect_timeout_ms", reconnect_timeout_ms),
        )
        self._handle, self._close = _native.create(self, "client", "join", options)
        world = c_void_p()
        call("client_world", self._handle, byref(world))
        self.world = WorldReader(world, self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Leaves first."""
        with self.world._lock:
            self._close()

    def leave(self) -> None:
        """Gives up the seat. The last state stays readable."""
        call("client_leave", self._handle)

    def update(self, wait_ms: int = 0) -> list[Notice]:
        """Takes what has arrived, or waits so long for news; sends what is due; and predicts."""
        with self.world._lock:
            call("client_update", self._handle, u32("wait_ms", wait_ms))
            rows = _native.call_for_list("client_notices", _NOTICE, self._handle, room=8)
            return [_notice(row) for row in rows]

    @property
    def info(self) -> ClientInfo:
        own = _native.ClientInfo(ctypes.sizeof(_native.ClientInfo))
        call("client_info", self._handle, byref(own))
        kinds = get_type_hints(ClientInfo)
        return ClientInfo(*(kind(getattr(own, name)) for name, kind in kinds.items()))

    def set_input(self, held: Input) -> None:
        """It holds until it is changed."""
        call("client_set_input", self._handle, byref(input_to_c(held)))

    def send_message(self, data: bytes) -> None:
        call("client_send_message", self._handle, *sized(data))

    def set_ready(self) -> None:
        call("client_set_ready", self._handle)

    def set_view(self, radius: float, center: Vector | None = None, bytes_per_s: int = 0) -> None:
        """What it is sent as a thin client. With no centre, the view follows the seat's body."""
        place = None if center is None else (ctypes.c_double * 3)(*center)
        rate = u32("bytes_per_s", bytes_per_s)
        call("client_set_view", self._handle, ctypes.c_float(radius), place, rate)

    def renew_token(self, token: str) -> None:
        call("client_renew_token", self._handle, text(token))
