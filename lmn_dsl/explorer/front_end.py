"""The front end as one JavaScript module, which is all that a page or a widget needs to load."""

import json
from importlib.resources import files


def front_end(transport: str) -> str:
    """`transport` names the file that connects it: socket.js or widget.js."""
    static = files(__package__) / "static"
    markup, style = ((static / name).read_text("utf-8") for name in ("explorer.html", "explorer.css"))
    template = json.dumps(f"<style>{style}</style>{markup}")
    scripts = [(static / name).read_text("utf-8") for name in ("cards.js", "explorer.js", transport)]
    return "\n".join([f"const TEMPLATE = {template};", *scripts])
