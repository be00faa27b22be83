"""The library's HTTP calls, over aiohttp, which costs far less CPU a call than its own httpx."""

from functools import cache
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from telegram.error import NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData
from yarl import URL

from leonardo.adapters.telegram.calls import Json

READ_SECONDS = 10.0
CONNECT_SECONDS = 10.0


class AiohttpRequest(BaseRequest):
    def __init__(self) -> None:
        self._session = aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())
        # `trust_env` would read the environment at each call, in a thread: a third of its cost.
        self._proxy_for = cache(_proxy_for)

    @property
    def read_timeout(self) -> float:
        return READ_SECONDS

    async def initialize(self) -> None:
        """The session is open already."""

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | Json | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        seconds = read_timeout if isinstance(read_timeout, int | float) else READ_SECONDS
        body = _body(request_data) if request_data else None
        target = URL(url)
        proxy = self._proxy_for(target.scheme, target.host or "")
        # The errors are written anew, since aiohttp's may quote the URL, which holds the token.
        try:
            async with self._session.request(
                method, target, data=body, timeout=_timeout(seconds), proxy=proxy
            ) as response:
                return response.status, await response.read()
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientConnectorError as error:
            raise NetworkError(f"no connection to {error.host}:{error.port}") from None
        except aiohttp.ClientError as error:
            raise NetworkError(type(error).__name__) from None


def _proxy_for(scheme: str, host: str) -> str | None:
    return None if proxy_bypass(host) else getproxies().get(scheme)


@cache
def _timeout(read_seconds: float) -> aiohttp.ClientTimeout:
    return aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=read_seconds)


def _body(request: RequestData | Json) -> aiohttp.Payload | aiohttp.FormData:
    if isinstance(request, dict):
        return aiohttp.JsonPayload(request)
    if not request.contains_files:
        return aiohttp.JsonPayload(request.parameters)
    form = aiohttp.FormData(request.json_parameters)
    for field, (name, content, content_type) in request.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=content_type)
    return form
