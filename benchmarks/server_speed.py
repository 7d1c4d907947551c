"""Times the language server from an edit to its diagnostics, beside Pyrefly's.

python benchmarks/server_speed.py --pyrefly STUBS [--rounds 5] [--edits 10000]

pip install --no-deps --target STUBS pyrefly-torch-stubs==1.4.0 pyrefly-shape-extensions==1.4.0

Each edit goes to one server and then to the other, once both are idle. Ours is timed until it
publishes the right verdict, and Pyrefly until it publishes any for that version.
"""

import argparse
import asyncio
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from lsprotocol import types
from pygls.lsp.client import LanguageClient

MODEL = Path(__file__).with_name("captioner.py")
SLIP = "scores = q @ k.transpose(2, 3)", "scores = q @ k"
# A title, whether the model has hints, the old and the new text, and whether that is wrong.
EDITS = [
    ("A wrong permute, which its function shows", False, "(2, 0, 3, 1, 4)", "(2, 0, 3, 1)", True),
    ("A wrong width in a constructor", False, "Linear(4 * width,", "Linear(3 * width,", True),
    ("A missing transpose that only the call shows", False, *SLIP, True),
    ("The same, in the model with hints", True, *SLIP, True),
    ("A harmless edit, until its callers are checked", False, "F.gelu(", "F.relu(", False),
]


class Server:
    def __init__(self, path, command):
        self.path, self.command, self.version = path, command, 0
        self.published = asyncio.Queue()
        self.client = LanguageClient("benchmark", "1")
        # lsprotocol cannot read Pyrefly's capabilities, and they are not needed here.
        self.client.protocol._converter.register_structure_hook(
            types.ServerCapabilities, lambda data, cls: cls()
        )
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.published.put_nowait(params)
        )

    async def start(self):
        before = psutil.Process().children()
        await self.client.start_io(*self.command, cwd=self.path.parent)
        [self.process] = set(psutil.Process().children()) - set(before)
        versioned = types.PublishDiagnosticsClientCapabilities(version_support=True)
        able = types.TextDocumentClientCapabilities(publish_diagnostics=versioned)
        folder = types.WorkspaceFolder(self.path.parent.as_uri(), "model")
        await self.client.initialize_async(
            types.InitializeParams(
                types.ClientCapabilities(text_document=able), workspace_folders=[folder]
            )
        )
        self.client.initialized(types.InitializedParams())
        item = types.TextDocumentItem(self.path.as_uri(), "python", 0, self.path.read_text())
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await self.published.get()

    async def stop(self):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()

    def processor_time(self):
        return sum(self.process.cpu_times()[:2])

    async def idle(self):
        spent = None
        while spent != (spent := self.processor_time()):
            await asyncio.sleep(0.15)

    async def edit(self, text, errors=None):
        """Gives the seconds until the verdict, on the clock and on the processor."""
        while not self.published.empty():
            self.published.get_nowait()
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.path.as_uri())
        change = types.TextDocumentContentChangeWholeDocument(text)
        spent, start = self.processor_time(), time.perf_counter()
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        while True:
            found = await asyncio.wait_for(self.published.get(), 60)
            is_current = found.uri == document.uri and found.version in (None, self.version)
            if is_current and (errors is None or bool(found.diagnostics) == bool(errors)):
                return time.perf_counter() - start, self.processor_time() - spent


async def time_edits(ours, theirs, texts, rounds):
    print("| Edit | typedtensor | Pyrefly | Ratio | Processor time: typedtensor | Pyrefly |")
    print("|---|---|---|---|---|---|")
    for title, is_hinted, old, new, is_wrong in EDITS:
        text = texts[is_hinted]
        assert text.count(old) == 1, old
        rows = {title: (text.replace(old, new), is_wrong), "Undoing that": (text, False)}
        times = {(row, server): [] for row in rows for server in (ours, theirs)}
        for server in ours, theirs:
            await server.edit(text)
            await server.idle()
        for _ in range(rounds):
            for (row, server), taken in times.items():
                edited, errors = rows[row]
                taken.append(await server.edit(edited, errors if server is ours else None))
                await server.idle()
        for row in list(rows)[: 1 + is_wrong]:
            both = times[row, ours], times[row, theirs]
            clock = [1000 * statistics.median(t for t, _ in each) for each in both]
            # The system counts processor time in ticks, which only a mean evens out.
            spent = [1000 * statistics.mean(t for _, t in each) for each in both]
            cells = [f"{milliseconds:.0f} ms" for milliseconds in (*clock, *spent)]
            cells.insert(2, f"{clock[0] / clock[1]:.2f}")
            print(f"| {row} | {' | '.join(cells)} |", flush=True)


async def watch_memory(server, text, edits):
    """Each edit brings a new name and a new size, which caches and interned sizes might keep."""
    print("\n| Edits | Resident memory |\n|---|---|")
    old = "def learning_rate("
    for i in range(1, edits + 1):
        new = f"def spare(n{i}: int):\n    return nn.Linear(n{i}, {i})\n\n\n{old}"
        await server.edit(text.replace(old, new))
        if i % max(edits // 5, 1) == 0:
            await server.idle()
            print(f"| {i:,} | {server.process.memory_info().rss >> 20} MB |", flush=True)


async def run(folder, options):
    path, hinted = folder / "captioner.py", folder / "hinted" / "captioner.py"
    hinted.parent.mkdir()
    for copy in path, hinted:
        copy.write_text(MODEL.read_text())
    typedtensor = [sys.executable, "-m", "typedtensor"]
    subprocess.run([*typedtensor, "annotate", "--write", hinted], check=True, capture_output=True)
    texts = {False: path.read_text(), True: hinted.read_text()}
    hinted.unlink()
    (folder / "pyrefly.toml").write_text(
        f"search-path = {json.dumps(['.', str(options.pyrefly.resolve())])}\n"
        f"python-interpreter-path = {json.dumps(sys.executable)}\n"
    )
    ours = Server(path, [*typedtensor, "server"])
    theirs = Server(path, [str(Path(sys.executable).with_name("pyrefly")), "lsp"])
    for server in ours, theirs:
        await server.start()
        await server.idle()
    if options.rounds:
        await time_edits(ours, theirs, texts, options.rounds)
    await theirs.stop()
    if options.edits:
        await watch_memory(ours, texts[False], options.edits)
    await ours.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pyrefly", type=Path, metavar="STUBS", required=True)
    parser.add_argument("--rounds", type=int, default=5, help="of each timed edit")
    parser.add_argument("--edits", type=int, default=0, help="over which to watch the memory")
    options = parser.parse_args()
    if not (options.pyrefly / "torch-stubs").is_dir():
        parser.error(f"{options.pyrefly} does not have Pyrefly's stubs")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(run(Path(folder).resolve(), options))


if __name__ == "__main__":
    main()
