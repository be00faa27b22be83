"""The calls that every answer makes, in plain JSON.

The library's own methods turn each keyboard and each message into objects and back, which took
half of the event loop's time. Its errors are raised as ever.
"""

import warnings
from typing import Any, TypeAlias

from telegram import Bot
from telegram.error import EndPointNotFound, InvalidToken

Json: TypeAlias = dict[str, Any]

warnings.filterwarnings("ignore", r"Please use 'Bot\.", module=__name__)


async def call(bot: Bot, method: str, parameters: Json, **timeouts: float) -> Any:
    """The method's result. A parameter that is None is left out."""
    try:
        return await bot.do_api_request(method, parameters, None, **timeouts)
    except EndPointNotFound:  # Its name for a refused token, here.
        raise InvalidToken from None
