"""WorldService and AuditService, over gRPC."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Self, TypeVar

import grpc
from google.protobuf.message import Message

from isostep._errors import Code, failure
from isostep._files import read_scene
from isostep._native import of_type
from isostep.v1 import audit_service_pb2 as audit
from isostep.v1 import world_service_pb2 as service
from isostep.v1.assets_pb2 import Asset
from isostep.v1.clock_pb2 import CLOCK_MANUAL, Clock
from isostep.v1.commands_pb2 import Command
from isostep.v1.desync_pb2 import Desync
from isostep.v1.match_pb2 import MatchSettings, SeatInfo
from isostep.v1.scene_pb2 import Scene

Response = TypeVar("Response", bound=Message)

_PIECE_BYTES = 1 << 20
# Each call has a request of its own.
_METHODS = {
    method.input_type.full_name: method
    for module in (service, audit)
    for each in module.DESCRIPTOR.services_by_name.values()
    for method in each.methods
}
_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    # gRPC would send even a loopback call to the proxy that http_proxy names for web pages.
    ("grpc.enable_http_proxy", 0),
]


class Backend:
    """Each call blocks until its reply, and any number of threads may call at once.

    `call` and `stream` make any call from its request. The other methods are the common ones.
    """

    def __init__(
        self,
        address: str = "127.0.0.1:50051",
        *,
        token: str = "",
        tls: bool = False,
        tls_authorities: str = "",
        tls_server_name: str = "",
        timeout_s: float = 60,
    ) -> None:
        if tls_authorities and not tls:
            raise failure(Code.INVALID_ARGUMENT, "tls: must be set if there are certificates")
        of_type(address, str)
        self.token = of_type(token, str)
        self._is_closed = False
        self.timeout_s = timeout_s
        name = [("grpc.ssl_target_name_override", tls_server_name)] if tls_server_name else []
        if tls:
            credentials = grpc.ssl_channel_credentials(tls_authorities.encode() or None)
            self._channel = grpc.secure_channel(address, credentials, [*_OPTIONS, *name])
        else:
            self._channel = grpc.insecure_channel(address, _OPTIONS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._is_closed = True
        self._channel.close()

    def call(self, request: Message, response: type[Response]) -> Response:
        [only] = self._exchange([request], response, self.timeout_s)
        return only

    def stream(self, request: Message, response: type[Response]) -> Iterator[Response]:
        """It has no timeout. The call starts with the loop, and leaving that cancels it."""
        return self._exchange([request], response, None)

    def create_world(
        self,
        world_id: str,
        scene: Scene | str | os.PathLike[str],
        *,
        clock: Clock = CLOCK_MANUAL,
        paused: bool = False,
        match: MatchSettings | None = None,
        request_id: str = "",
    ) -> service.CreateWorldResponse:
        """Only the path of a scene file or a level needs the C library."""
        request = service.CreateWorldRequest(
            world_id=world_id,
            scene=scene if isinstance(scene, Scene) else read_scene(scene),
            clock=clock,
            paused=paused,
            match=match,
            request_id=request_id,
        )
        return self.call(request, service.CreateWorldResponse)

    def world(self, world_id: str) -> service.WorldInfo:
        return self.call(service.GetWorldRequest(world_id=world_id), service.GetWorldResponse).world

    def worlds(self) -> list[service.WorldInfo]:
        pages = self._pages(service.ListWorldsRequest(), service.ListWorldsResponse)
        return [world for page in pages for world in page.worlds]

    def pause_world(self, world_id: str) -> None:
        self.call(service.PauseWorldRequest(world_id=world_id), service.PauseWorldResponse)

    def resume_world(self, world_id: str) -> None:
        self.call(service.ResumeWorldRequest(world_id=world_id), service.ResumeWorldResponse)

    def finish_world(self, world_id: str, result: bytes = b"") -> service.WorldInfo:
        request = service.FinishWorldRequest(world_id=world_id, result=result)
        return self.call(request, service.FinishWorldResponse).world

    def wait_for_result(self, world_id: str) -> service.WorldInfo:
        """Returns the world once it has finished. If it fails or is gone, that is raised."""
        request = service.WatchWorldRequest(world_id=world_id)
        for update in self.stream(request, service.WatchWorldResponse):
            if update.world.state == service.WORLD_STATE_FINISHED:
                return update.world
            if update.world.state == service.WORLD_STATE_FAILED:
                raise failure(Code.FAILED_PRECONDITION, update.world.failure)
        raise failure(Code.UNAVAILABLE, "the server ended the watch")

    def destroy_world(self, world_id: str) -> None:
        self.call(service.DestroyWorldRequest(world_id=world_id), service.DestroyWorldResponse)

    def step_world(self, world_id: str, ticks: int = 1) -> service.StepWorldResponse:
        request = service.StepWorldRequest(world_id=world_id, ticks=ticks)
        return self.call(request, service.StepWorldResponse)

    def apply_commands(self, world_id: str, *commands: Command) -> service.ApplyCommandsResponse:
        request = service.ApplyCommandsRequest(world_id=world_id, commands=commands)
        return self.call(request, service.ApplyCommandsResponse)

    def seats(self, world_id: str) -> list[SeatInfo]:
        reply = self.call(service.ListSeatsRequest(world_id=world_id), service.ListSeatsResponse)
        return list(reply.seats)

    def reserve_seat(
        self, world_id: str, player_id: str, seat_id: int = 0, data: bytes = b""
    ) -> SeatInfo:
        """With seat 0, it finds one."""
        request = service.ReserveSeatRequest(
            world_id=world_id, seat_id=seat_id, player_id=player_id, data=data
        )
        return self.call(request, service.ReserveSeatResponse).seat

    def upload_asset(self, asset: Asset) -> str:
        """Returns its id."""
        data = of_type(asset, Asset).SerializeToString()
        requests = [
            service.UploadAssetRequest(
                size_bytes=0 if at else len(data), data=data[at : at + _PIECE_BYTES]
            )
            for at in range(0, max(len(data), 1), _PIECE_BYTES)
        ]
        [reply] = self._exchange(requests, service.UploadAssetResponse, self.timeout_s)
        return reply.asset.id

    def snapshot(self, world_id: str) -> bytes:
        return self._download(
            service.GetSnapshotRequest(world_id=world_id), service.GetSnapshotResponse
        )

    def hashes(self, world_id: str) -> dict[int, str]:
        """By tick, all that the server holds."""
        pages = self._pages(audit.ListHashesRequest(world_id=world_id), audit.ListHashesResponse)
        return {each.tick: each.hash for page in pages for each in page.hashes}

    def desyncs(self, world_id: str = "") -> list[Desync]:
        """Of one world or of all, oldest first."""
        pages = self._pages(audit.ListDesyncsRequest(world_id=world_id), audit.ListDesyncsResponse)
        return [desync for page in pages for desync in page.desyncs]

    def recording(self, world_id: str) -> bytes:
        request = audit.DownloadRecordingRequest(world_id=world_id)
        return self._download(request, audit.DownloadRecordingResponse)

    def evidence(self, desync_number: int) -> bytes:
        request = audit.DownloadRecordingRequest(desync_number=desync_number)
        return self._download(request, audit.DownloadRecordingResponse)

    def _download(self, request: Message, response: Any) -> bytes:
        return b"".join(piece.data for piece in self._exchange([request], response, self.timeout_s))

    def _pages(self, request: Any, response: type[Response]) -> Iterator[Response]:
        while True:
            page: Any = self.call(request, response)
            yield page
            request.page_token = page.next_page_token
            if not request.page_token:
                return

    # On the wire a call of one response is a stream too.
    def _exchange(
        self, requests: Iterable[Message], response: type[Response], timeout_s: float | None
    ) -> Iterator[Response]:
        if self._is_closed:
            raise failure(Code.INVALID_ARGUMENT, "the backend has been closed")
        listed = [of_type(each, Message) for each in requests]
        method = _METHODS.get(listed[0].DESCRIPTOR.full_name)
        if method is None or method.output_type is not response.DESCRIPTOR:
            raise TypeError(
                f"no call takes a {type(listed[0]).__name__} and gives a {response.__name__}"
            )
        path = f"/{method.containing_service.full_name}/{method.name}"
        token = self.token.removeprefix("\ufeff").strip()
        metadata = [("authorization", f"Bearer {token}")] if token else []
        encoded = [each.SerializeToString() for each in listed]
        if len(encoded) == 1:
            replies = self._channel.unary_stream(path)(encoded[0], timeout_s, metadata)
        else:
            replies = self._channel.stream_stream(path)(iter(encoded), timeout_s, metadata)
        try:
            for reply in replies:
                yield response.FromString(reply)
        except grpc.RpcError as error:
            raise failure(error.code().value[0], error.details()) from None
        finally:
            replies.cancel()
