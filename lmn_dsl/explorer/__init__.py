"""The explorer: one front end in `static/`, which a server or a notebook connects to a `Conversation`."""
