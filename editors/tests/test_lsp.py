"""Drives `winproof lsp` with the pygls client. $WINPROOF is the program to test."""

import asyncio
import os
from collections.abc import AsyncIterator
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

pytestmark = pytest.mark.asyncio

PILE = """\
# Take one, two or three.
game pile(n) {
  state heap = n
  move take(k in 1..min(3, heap)) { heap -= k }
}
strategy fours for pile(_) { play to heap' % 4 == 0 }
"""


@pytest_lsp.fixture(
    config=ClientServerConfig(server_command=[os.environ["WINPROOF"], "lsp"]),
)
async def client(lsp_client: LanguageClient) -> AsyncIterator[None]:
    capabilities = client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


class Buffer:
    """An open file. A `‸` in its text is the cursor."""

    def __init__(self, client: LanguageClient, path: Path, text: str) -> None:
        self.client = client
        self.uri = path.as_uri()
        self.id = lsp.TextDocumentIdentifier(self.uri)
        self.version = 0
        item = lsp.TextDocumentItem(self.uri, "strat", 0, self.place_cursor(text))
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def place_cursor(self, text: str) -> str:
        lines = text.split("‸")[0].split("\n")
        self.cursor = lsp.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        return text.replace("‸", "")

    def type(self, text: str) -> None:
        self.version += 1
        document = lsp.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        change = lsp.TextDocumentContentChangeWholeDocument(self.place_cursor(text))
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))

    async def diagnostics(self, count: int) -> list[lsp.Diagnostic]:
        """Waits until there are that many."""
        async with asyncio.timeout(60):
            while True:
                found = self.client.diagnostics.get(self.uri)
                if found is not None and len(found) == count:
                    return list(found)
                await asyncio.sleep(0.01)

    async def hover(self) -> str | None:
        found = await self.client.text_document_hover_async(lsp.HoverParams(self.id, self.cursor))
        if found is None:
            return None
        assert isinstance(found.contents, lsp.MarkupContent)
        return found.contents.value

    async def definition(self) -> tuple[Path, int]:
        params = lsp.DefinitionParams(self.id, self.cursor)
        found = await self.client.text_document_definition_async(params)
        assert isinstance(found, lsp.Location)
        return Path(url2pathname(urlparse(found.uri).path)), found.range.start.line

    async def completions(self) -> list[str]:
        """The names offered, without the keywords."""
        params = lsp.CompletionParams(self.id, self.cursor)
        found = await self.client.text_document_completion_async(params)
        assert found is not None and not isinstance(found, lsp.CompletionList)
        return [item.label for item in found if item.kind != lsp.CompletionItemKind.Keyword]

    async def formatting(self) -> list[lsp.TextEdit]:
        params = lsp.DocumentFormattingParams(self.id, lsp.FormattingOptions(2, True))
        return list(await self.client.text_document_formatting_async(params) or [])


async def test_errors_come_and_go_as_you_type(client: LanguageClient, tmp_path: Path) -> None:
    buffer = Buffer(client, tmp_path / "a.strat", "# note\r\ndef f(𝑥) = 𝑥 + ‸nimsum([1])")
    [error] = await buffer.diagnostics(1)
    assert error.range.start == buffer.cursor
    assert error.message == "unknown name `nimsum`\ndid you mean `nim_sum`?"
    buffer.type("def f(x) = nim_sum([x])")
    await buffer.diagnostics(0)


async def test_an_open_import_hides_the_file(client: LanguageClient, tmp_path: Path) -> None:
    other = tmp_path / "the other é.strat"
    other.write_text("\ndef k = 1 +")
    buffer = Buffer(client, tmp_path / "a.strat", f'use ‸"{other.name}"\ndef f = k')
    [error] = await buffer.diagnostics(1)
    assert error.range.start == buffer.cursor and f"{other.name}:2" in error.message
    assert await buffer.definition() == (other, 0)
    opened = Buffer(client, other, "def k = 1")
    await buffer.diagnostics(0)
    client.text_document_did_close(lsp.DidCloseTextDocumentParams(opened.id))
    await buffer.diagnostics(1)


async def test_claims_get_verdicts(client: LanguageClient, tmp_path: Path) -> None:
    claims = """
    claim good { for n in 1.. checked to 999 where n % 4 != 0: P1 wins pile(n) by fours }
    claim bad { for n in 1..: P1 wins pile(n) }
    refute late { for n in 1..: holds n < 20 }
    claim faulty { holds 1 / 0 == 0 }
    claim slow { for n in 1..2^60: holds n > 0 }
    """
    verdicts = await Buffer(client, tmp_path / "a.strat", PILE + claims).diagnostics(5)
    assert [verdict.severity for verdict in verdicts] == [3, 2, 3, 1, 3]
    expected = [": 9 instances", "n = 4", "no counterexample yet", "zero", "time limit"]
    for verdict, text in zip(verdicts, expected, strict=True):
        assert text in verdict.message


async def test_an_edit_abandons_old_verdicts(client: LanguageClient, tmp_path: Path) -> None:
    slow = (f"claim c{n} {{ for n in 1..2^60: holds n > 0 }}\n" for n in range(500))
    buffer = Buffer(client, tmp_path / "a.strat", "".join(slow))
    await buffer.diagnostics(0)
    buffer.type("claim a { holds true } claim b { holds true }")
    assert [it.message.split()[:2] for it in await buffer.diagnostics(2)] == [
        ["verified", "a"],
        ["verified", "b"],
    ]


async def test_hover_gives_types_and_comments(client: LanguageClient, tmp_path: Path) -> None:
    buffer = Buffer(client, tmp_path / "a.strat", "")
    for text, expected in [
        ("claim c { P1 wins pi‸le(", None),
        ("claim c { P1 wins pi‸le(1) } def broken =", "game pile(n)\nTake one, two or three."),
        ("def ‸f(b: bag) = [b]", "def f(b: bag): list of bag"),
        ("def f = [‸x for x in bags(1, [1])]", "x: bag"),
        ("def f = ‸odd(1)", "odd(x)\nWhether `x` is odd."),
        ("strategy s for pile(_) { play ‸take(1) }", "move take(k)"),
    ]:
        buffer.type(PILE + text)
        assert await buffer.hover() == expected


async def test_definitions_are_found(client: LanguageClient, tmp_path: Path) -> None:
    path = tmp_path / "a.strat"
    buffer = Buffer(client, path, PILE.replace("heap'", "he‸ap'"))
    assert await buffer.definition() == (path, 2)
    buffer.type("use games.nim\ndef f = grundy(‸nim([1]))")
    copy, line = await buffer.definition()
    assert copy.read_text().splitlines()[line].startswith("game nim(")


async def test_completion_offers_what_fits(client: LanguageClient, tmp_path: Path) -> None:
    buffer = Buffer(client, tmp_path / "a.strat", "")
    for text, expected in [
        ("strategy s for pile(_) { play ‸ }", ["take"]),
        ("strategy s for pile(_) + pile(_) { when last is B.‸ }", ["A.take", "B.take"]),
        ("claim c { P1 wins ‸ }", ["pile"]),
        ("claim c { P1 wins pile(1) by f‸ }", ["fours"]),
        ("claim c { P1 wins pile(1) at { ‸ = 1 } }", ["heap"]),
        ("# a comment ‸", []),
    ]:
        buffer.type(PILE + text)
        assert await buffer.completions() == expected
    buffer.type(PILE + "strategy s(own) for pile(size) { when max(1, ‸")
    assert {"own", "size", "heap", "nim_sum"} <= set(await buffer.completions())
    buffer.type("use games.‸")
    assert "games.nim" in await buffer.completions()


async def test_formatting_replaces_the_text(client: LanguageClient, tmp_path: Path) -> None:
    buffer = Buffer(client, tmp_path / "a.strat", "\ndef f(𝑥)=𝑥+1")
    whole = lsp.Range(lsp.Position(0, 0), buffer.cursor)
    assert await buffer.formatting() == [lsp.TextEdit(whole, "def f(𝑥) = 𝑥 + 1\n")]
    buffer.type("def f(")
    assert await buffer.formatting() == []
