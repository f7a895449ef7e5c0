"""JSON in few lines: whatever fits on one line stays on one."""

import json
from typing import Any

from workshop.display import tokens

WIDTH = 58
LONGEST_STRING = 300
DEEPEST = 20

# What every request or result says in `_meta`. Lesson 01 shows it; after that it is in the way.
ROUTINE = frozenset(
    f"io.modelcontextprotocol/{name}" for name in ("protocolVersion", "clientInfo", "serverInfo")
)
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"


def dumps(value: Any, *, meta: bool = True, width: int = WIDTH) -> str:
    """With `meta=False`, an ellipsis stands for the routine members of `_meta`."""

    def write(value: Any, key: str, indent: int, used: int) -> str:
        if not isinstance(value, dict | list | tuple):
            return _scalar(value, key)
        if indent > 2 * DEEPEST:
            return "…"
        if isinstance(value, dict):
            kept = {k: v for k, v in value.items() if meta or key != "_meta" or _notable(k, v)}
            labels = {k: _scalar(str(k)) + ": " for k in kept}
            parts = [labels[k] + write(v, k, indent + 2, len(labels[k])) for k, v in kept.items()]
            if list(kept)[:2] == ["jsonrpc", "id"]:
                parts[:2] = [", ".join(parts[:2])]
            return _wrap("{}", parts + ["…"] * (len(kept) < len(value)), indent, width - used)
        if len(value) == 1 and isinstance(value[0], dict):  # As in [{, which saves two lines.
            return f"[{write(value[0], '', indent, used + 2)}]"
        return _wrap("[]", [write(item, "", indent + 2, 0) for item in value], indent, width - used)

    return write(value, "", 0, 0)


def _notable(key: str, value: Any) -> bool:
    return key not in ROUTINE and (key, value) != (CAPABILITIES, {})


def _scalar(value: Any, key: str = "") -> str:
    if isinstance(value, str):
        value = tokens.shorten(tokens.field(key, value))
        if len(value) > LONGEST_STRING:
            value = f"{value[:LONGEST_STRING]}… ({len(value):,} characters)"
    return json.dumps(value, ensure_ascii=False, default=str)


def _wrap(brackets: str, parts: list[str], indent: int, width: int) -> str:
    line = brackets[0] + ", ".join(parts) + brackets[1]
    if not parts or ("\n" not in line and indent + len(line) <= width):
        return line
    margin = "\n" + " " * indent
    return brackets[0] + ",".join(f"{margin}  {part}" for part in parts) + margin + brackets[1]
