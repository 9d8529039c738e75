"""The language server. Parsing and building run on other threads, and a newer text cancels an older one's build."""

import asyncio
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from ..base.caching import cached_property
from ..base.source import Source
from ..io.loading import read_import
from ..language.build import Build
from ..language.diagnostics import Diagnostic, Span
from ..language.syntax import Import
from ..network.gates import Network
from .hover import about_value, without_a_build
from .navigation import Symbol, completions, indexed_name, meaning_at, nodes_at

_SECONDS_OF_QUIET = 0.15  # after a keystroke, before the text is built
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


_AboutDocument = (
    types.DidOpenTextDocumentParams
    | types.DidChangeTextDocumentParams
    | types.DidSaveTextDocumentParams
    | types.DidCloseTextDocumentParams
)


class Snapshot:
    """One version of a document. It is parsed and built at most once, when that is first needed."""

    def __init__(self, uri: str, text: str, open_texts: dict[str, str]) -> None:
        path = to_fs_path(uri)
        self.source = Source(text, path or uri)
        self.is_cancelled = False
        self._folder = Path(path).parent if path else None
        self._open_texts = open_texts  # by real path; an import sees what is typed and not yet saved
        self._build: Build | None = None

    def load(self, path: Path) -> Source | Network:
        text = self._open_texts.get(os.path.realpath(path))
        return read_import(path) if text is None else Source(text, str(path))

    @cached_property
    def parsed(self) -> asyncio.Future[Build]:
        return asyncio.ensure_future(asyncio.to_thread(self._parse))

    @cached_property
    def checked(self) -> asyncio.Future[list[Diagnostic]]:
        async def check() -> list[Diagnostic]:
            build = await self.parsed
            return await asyncio.to_thread(self._run, build)

        return asyncio.ensure_future(check())

    @property
    def may_import(self) -> bool:
        return self._build is None or Import in map(type, self._build.file.statements)

    def cancel(self) -> None:
        self.is_cancelled = True
        if self._build:
            self._build.session.cancel()

    def _parse(self) -> Build:
        self._build = Build(self.source, self._folder, {}, self.load)
        return self._build

    def _run(self, build: Build) -> list[Diagnostic]:
        return [] if self.is_cancelled else build.run(needs_output=False)


class _Documents:
    """The handlers. A request awaits shared work through a shield, so that cancelling it leaves that work alone."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._snapshots: dict[str, Snapshot] = {}
        self.was_shut_down = False

    async def changed(self, params: _AboutDocument) -> None:
        """Checks this document again, and each that may import it."""
        uri = params.text_document.uri
        documents = self._server.workspace.text_documents.values()
        # A document of another scheme, such as git:, has a file's path too, but is not that file.
        open_texts = {os.path.realpath(path): each.source for each in documents if (path := to_fs_path(each.uri))}
        stale = {uri, *(other for other, snapshot in self._snapshots.items() if snapshot.may_import)}
        for each in stale & self._snapshots.keys():
            self._snapshots.pop(each).cancel()
        fresh = {each.uri: each for each in documents if each.uri not in self._snapshots}
        for each, document in fresh.items():
            self._snapshots[each] = Snapshot(each, document.source, open_texts)
        await asyncio.gather(*(self._publish(each, self._snapshots[each], fresh[each].version) for each in fresh))

    async def closed(self, params: types.DidCloseTextDocumentParams) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))
        await self.changed(params)

    def shutdown(self, _: None) -> None:
        self.was_shut_down = True
        self.cancel_all()

    def cancel_all(self) -> None:
        for snapshot in self._snapshots.values():
            snapshot.cancel()

    async def definition(self, params: types.DefinitionParams) -> types.Location | None:
        snapshot, build, offset = await self._place(params.text_document.uri, params.position)
        meaning = await asyncio.to_thread(meaning_at, build.file, offset, snapshot.load)
        if not isinstance(meaning, Symbol):
            return None
        place = meaning.place
        span = Span(meaning.file.source, place.at if place else 0, place.end if place else 0)
        return self._location(span, params.text_document.uri, snapshot)

    async def completion(self, params: types.CompletionParams) -> types.CompletionList:
        snapshot, build, offset = await self._place(params.text_document.uri, params.position)
        found = await asyncio.to_thread(completions, build.file, offset, snapshot.load)
        items = [
            types.CompletionItem(each.text, kind=types.CompletionItemKind[each.kind], detail=each.detail or None)
            for each in found
        ]
        return types.CompletionList(is_incomplete=True, items=items)

    async def hover(self, params: types.HoverParams) -> types.Hover | None:
        snapshot, build, offset = await self._place(params.text_document.uri, params.position)
        meaning = await asyncio.to_thread(meaning_at, build.file, offset, snapshot.load)
        lines = without_a_build(meaning) if meaning else None
        if not lines and isinstance(meaning, Symbol) and meaning.file is build.file:
            await asyncio.shield(snapshot.checked)
            if not snapshot.is_cancelled:
                lines = await asyncio.to_thread(about_value, build, indexed_name(nodes_at(build.file, offset)), meaning)
        # As plain text, so that a name or a comment is never taken for markup.
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, "\n".join(lines))) if lines else None

    async def _publish(self, uri: str, snapshot: Snapshot, document_version: int | None) -> None:
        await asyncio.sleep(_SECONDS_OF_QUIET)
        found = [] if snapshot.is_cancelled else await snapshot.checked
        if not snapshot.is_cancelled:
            diagnostics = [self._diagnostic(each, uri, snapshot) for each in found]
            self._server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, diagnostics, document_version)
            )

    def _diagnostic(self, diagnostic: Diagnostic, uri: str, snapshot: Snapshot) -> types.Diagnostic:
        """An error in another file is shown where this one leads to it."""
        span = diagnostic.span
        message = diagnostic.message
        related = []
        if span.source is not snapshot.source:
            related = [types.DiagnosticRelatedInformation(self._location(span, uri, snapshot), message)]
            message = f"{Path(span.file).name}:{span.line}:{span.column}: {message}"
            span = next(each for each in diagnostic.via if each.source is snapshot.source)
        return types.Diagnostic(
            self._range(span), message, _SEVERITIES[diagnostic.severity], source="lmndsl", related_information=related
        )

    # The protocol counts a line in UTF-16 units, unless the client asks for others, and we count characters.

    @property
    def _codec(self) -> PositionCodec:
        return self._server.workspace.position_codec

    async def _place(self, uri: str, position: types.Position) -> tuple[Snapshot, Build, int]:
        snapshot = self._snapshots.get(uri) or Snapshot(uri, self._server.workspace.get_text_document(uri).source, {})
        *above, line = snapshot.source.text.split("\n", position.line + 1)[: position.line + 1]
        column = self._codec.position_from_client_units([line + "\n"], types.Position(0, position.character)).character
        offset = sum(map(len, above)) + len(above) + min(column, len(line))
        return snapshot, await asyncio.shield(snapshot.parsed), offset

    def _range(self, span: Span) -> types.Range:
        def position(offset: int, line: int, column: int) -> types.Position:
            return types.Position(
                line - 1, self._codec.client_num_units(span.source.text[offset - column + 1 : offset])
            )

        return types.Range(
            position(span.start, span.line, span.column), position(span.end, span.end_line, span.end_column)
        )

    def _location(self, span: Span, uri: str, snapshot: Snapshot) -> types.Location:
        is_here = span.source is snapshot.source
        return types.Location(uri if is_here else Path(os.path.normpath(span.file)).as_uri(), self._range(span))


def serve() -> bool:
    """Runs on standard input and output, until the editor leaves. Returns whether it asked for a shutdown first."""
    server = LanguageServer("lmndsl", version("lmndsl"), types.TextDocumentSyncKind.Full)
    documents = _Documents(server)

    def handle(method: str, handler: Callable[[Any], object], options: object = None) -> None:
        server.feature(method, options)(partial(handler))  # pygls sets attributes on it, which a bound method refuses

    handle(types.TEXT_DOCUMENT_DID_OPEN, documents.changed)
    handle(types.TEXT_DOCUMENT_DID_CHANGE, documents.changed)
    handle(types.TEXT_DOCUMENT_DID_SAVE, documents.changed)
    handle(types.TEXT_DOCUMENT_DID_CLOSE, documents.closed)
    handle(types.TEXT_DOCUMENT_DEFINITION, documents.definition)
    handle(types.TEXT_DOCUMENT_COMPLETION, documents.completion, types.CompletionOptions(trigger_characters=["."]))
    handle(types.TEXT_DOCUMENT_HOVER, documents.hover)
    handle(types.SHUTDOWN, documents.shutdown)
    # pygls closes the stream that it writes to, so it gets one of its own.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        server.start_io(stdout=output)
    documents.cancel_all()
    return documents.was_shut_down
