"""The line that carries a frame's jitter and camera to Upframe, in the header attribute `Note`."""

from collections.abc import Mapping, Sequence

VERSION = 1

#: Blender cuts a longer note without a word.
MAX_BYTES = 511


def compose(fields: Mapping[str, Sequence[float]], user_text: str) -> str:
    """The fields, then as much of the user's own note as fits."""
    words = [f"{name}={','.join(f'{number:.9g}' for number in numbers)}" for name, numbers in fields.items()]
    line = " ".join([f"upframe/{VERSION}", *words]) + (f" | {user_text}" if user_text else "")
    return line.encode()[:MAX_BYTES].decode(errors="ignore")
