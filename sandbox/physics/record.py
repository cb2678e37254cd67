"""State that a snapshot can copy."""

from typing import Self

from msgspec import Struct
from msgspec.structs import astuple, replace

copy_of = replace  # It copies a record, with any fields that are named changed.


class Record(Struct):
    """Named fields, as in a dataclass.

    A field's value is replaced and never changed in place, so a shallow copy is a whole one.
    """

    def restore(self, saved: Self) -> None:
        """Take every field from a copy. Whatever refers to this record then sees them too."""
        for name, value in zip(self.__struct_fields__, astuple(saved), strict=True):
            setattr(self, name, value)
