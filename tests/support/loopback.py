"""The recording server, which the tests share with `toil-gen test`."""

from toil_generator.testing.loopback import (
    DROP,
    LoopbackServer,
    RecordedRequest,
    Reply,
    route_request,
)

__all__ = ["DROP", "LoopbackServer", "RecordedRequest", "Reply", "route_request"]
