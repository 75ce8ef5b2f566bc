"""A memory that does not grow with the site."""

from collections import OrderedDict
from typing import TypeVar

Value = TypeVar("Value")

_MOST = 10_000


class Recent(OrderedDict[str, Value]):
    """Forgets what was set longest ago."""

    def __setitem__(self, key: str, value: Value) -> None:
        super().__setitem__(key, value)
        self.move_to_end(key)
        if len(self) > _MOST:
            self.popitem(last=False)
