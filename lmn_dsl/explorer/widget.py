"""The front end in a notebook, where the kernel's own channel takes the place of the server."""

from dataclasses import asdict

import anywidget
import traitlets

from .conversation import Conversation
from .front_end import front_end
from .sources import CircuitSource
from .state import PageState


class ExplorerWidget(anywidget.AnyWidget):
    _esm = front_end("widget.js")
    state = traitlets.Dict().tag(sync=True)  # kept in the kernel, so that it outlasts a reload

    def __init__(self, source: CircuitSource, start: PageState) -> None:
        self._conversation = Conversation(source, start, self.send)
        super().__init__(state=asdict(start))
        self.on_msg(lambda widget, message, buffers: self._conversation.receive(message))

    def close(self) -> None:
        self._conversation.close()
        super().close()
