"""Stands in for the explorer's page, and starts the real one."""

import json
import queue
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

from lmn_dsl.explorer.conversation import Conversation
from lmn_dsl.explorer.state import PageState

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Reader:
    def __init__(self, source):
        self.replies = queue.Queue()
        self.conversation = Conversation(source, PageState(), lambda reply: self.replies.put(json.dumps(reply)))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.conversation.close()

    def reply(self):
        return json.loads(self.replies.get(timeout=60))

    def ask(self, wish=None, **state):
        self.conversation.receive({"id": 1, "state": state, "wish": wish})
        return self.view()

    def view(self):
        """The next frame, with every card that came for each slot under `history`, and the last under `cards`."""
        frame = self.reply()
        history = {slot["key"]: [] for slot in frame.get("slots", ())}
        while not all(cards and not cards[-1]["is_pending"] for cards in history.values()):
            reply = self.reply()
            assert reply["kind"] == "cards", reply
            for key, card in reply["cards"].items():
                history[key].append(card)
        return frame | {"history": history, "cards": {key: cards[-1] for key, cards in history.items()}}


@contextmanager
def served(*arguments):
    """The address of a running `lmndsl explore`, which must then end cleanly on Ctrl-C."""
    command = [sys.executable, "-m", "lmn_dsl", "explore", *map(str, arguments), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=30) == ("", "Press Ctrl-C to stop.\n")
            assert server.returncode == 0
        finally:
            server.kill()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
