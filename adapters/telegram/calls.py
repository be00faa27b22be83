"""The calls that every answer makes, in plain JSON.

The library's own methods turn each keyboard and each message into objects and back, which costs
more than the call. Its transport still reads the reply, and raises its errors.
"""

from typing import Any, TypeAlias, cast

from telegram import Bot
from telegram.request import BaseRequest, RequestData

Json: TypeAlias = dict[str, Any]


async def call(
    bot: Bot,
    method: str,
    parameters: Json,
    *,
    over: BaseRequest | None = None,
    seconds: float | None = None,
) -> Any:
    """The method's result. A parameter that is None is left out."""
    given = {name: value for name, value in parameters.items() if value is not None}
    data = cast(RequestData, given)  # Only AiohttpRequest looks inside, and it takes either.
    return await (over or bot.request).post(f"{bot.base_url}/{method}", data, seconds)
