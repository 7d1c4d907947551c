"""The two containers of `torch.save`: a zip archive, and the legacy run of pickles and storages."""

from __future__ import annotations

import contextlib
import io
import mmap
import struct
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from typedtensor import _native, _properties
from typedtensor._bytes import bytes_of
from typedtensor._files.elements import ITEM_SIZES
from typedtensor._files.pytorch.options import Options
from typedtensor._files.pytorch.tensors import TensorUnpickler, storage_fields
from typedtensor._files.pytorch.unpickler import Symbol, Unpickler
from typedtensor._files.pytorch.values import expect
from typedtensor._files.source import Budget, Source, Unreadable, read_memory
from typedtensor._native import Tensor

LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
LEGACY_VERSION = 1001
_LOCAL_HEADER = struct.Struct("<4s22xHH")
# What the zip reader, the unpickler and the builders raise for bytes that make no sense.
_DAMAGE = (
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
    struct.error,
    zipfile.BadZipFile,
    zlib.error,
)


@contextlib.contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        if isinstance(error, TypeError) and str(error).startswith("load()"):
            raise
        reason = error if type(error) is ValueError else f"{type(error).__name__}: {error}"
        raise Unreadable(f"is damaged: {reason}") from error


class Survey(Unpickler):
    """Builds nothing, and only lists the names and storages that a pickle uses."""

    def __init__(self, options: Options, budget: Budget) -> None:
        super().__init__({}, options, budget)
        self.names: dict[str, tuple[str, str]] = {}
        self.item_sizes: dict[str, int] = {}

    def find(self, module: str, name: str) -> Symbol:
        self.names[full := self.qualified(module, name)] = module, name
        return Symbol(full)

    def storage(self, identifier: Any) -> None:
        if expect(identifier, tuple)[0] != "module":
            key, dtype, _, _ = storage_fields(identifier)
            self.item_sizes.setdefault(key, ITEM_SIZES[dtype.removeprefix("q")])

    def _skip(self, *operands: Any) -> tuple[()]:
        return ()

    call = instantiate = build = fill = _skip  # type: ignore[assignment]


class _Zip:
    """The records of an archive, all of which are in one folder."""

    def __init__(self, source: Source, budget: Budget) -> None:
        self.source, self.budget = source, budget
        try:
            self.archive = zipfile.ZipFile(source.file)
        except zipfile.BadZipFile:
            raise Unreadable("is truncated or damaged: its zip directory is missing") from None
        self.entries = {entry.filename: entry for entry in self.archive.infolist()}
        pickles = [name for name in self.entries if name.partition("/")[2] == "data.pkl"]
        if not pickles:
            raise Unreadable("is a zip archive, but not one that torch.save wrote")
        if min(entry.header_offset for entry in self.entries.values()) != source.start:
            raise Unreadable("is damaged, or holds several archives, which cannot be told apart")
        self.folder = pickles[0].removesuffix("data.pkl")
        self.mapped: mmap.mmap | None = None
        if self.has("constants.pkl"):
            raise Unreadable("is a TorchScript program, which is code; save its state_dict()")

    def has(self, name: str) -> bool:
        return self.folder + name in self.entries

    def read_bytes(self, name: str) -> bytes:
        return bytes(bytes_of(self.read(name)))

    def read(self, name: str, size: int | None = None) -> Tensor:
        if not self.has(name):
            raise ValueError(f"the record {name!r} is missing")
        entry = self.entries[self.folder + name]
        if size not in (None, entry.file_size):
            raise ValueError(f"the record {name!r} has {entry.file_size} bytes, and not {size}")
        # Records may overlap, or be compressed a thousandfold.
        self.budget.spend(entry.file_size + entry.compress_size)
        self.source.seek(entry.header_offset - self.source.start)
        if entry.compress_type == zipfile.ZIP_DEFLATED and not entry.flag_bits & 1:
            with self.archive.open(entry) as stream:
                return read_memory(stream, entry.file_size)
        if entry.compress_type != zipfile.ZIP_STORED or entry.flag_bits & 1:
            raise Unreadable("is encrypted, or compressed in a way that PyTorch does not read")
        mark, *lengths = _LOCAL_HEADER.unpack(self.source.read(_LOCAL_HEADER.size))
        if mark != b"PK\x03\x04":
            raise ValueError(f"the record {name!r} has no header")
        self.source.seek(start := self.source.tell() + sum(lengths))
        if self.mapped and start % 16 == 0 and 0 < entry.file_size <= self.source.size - start:
            part = memoryview(self.mapped)[start : start + entry.file_size]
            return _native.import_buffer(part, _properties.uint8)
        memory = self.source.read_memory(entry.file_size)
        # PyTorch can be told to leave the checksums at zero.
        if entry.CRC and zlib.crc32(bytes_of(memory)) != entry.CRC:
            raise ValueError(f"the checksum of the record {name!r} is wrong")
        return memory

    def pickle(self) -> Source:
        data = self.read_bytes("data.pkl")
        # Each byte of it can become an object, so those that compression hid cost more.
        self.budget.spend(64 * max(0, len(data) - self.source.size))
        return Source(io.BytesIO(data))


def read_zip(source: Source, options: Options) -> Any:
    budget = Budget(source.size)
    with _reporting_damage():
        records = _Zip(source, budget)
        if options.mmap:
            records.mapped = mmap.mmap(source.file.fileno(), 0, access=mmap.ACCESS_COPY)
        is_big_endian = records.has("byteorder") and records.read_bytes("byteorder") == b"big"
        return TensorUnpickler(
            lambda key, size: records.read(f"data/{key}", size), is_big_endian, options, budget
        ).load(records.pickle())


def is_legacy(start: bytes) -> bool:
    """Whether a file's first bytes are a pickle of the magic number, in any protocol."""
    spellings = LEGACY_MAGIC.to_bytes(10, "little"), str(LEGACY_MAGIC).encode()
    return any(spelling in start[:32] for spelling in spellings)


def _skip_legacy_header(source: Source, options: Options, budget: Budget) -> None:
    magic, version, _system = (Unpickler({}, options, budget).load(source) for _ in range(3))
    if (magic, version) != (LEGACY_MAGIC, LEGACY_VERSION):
        raise ValueError("its header is not that of torch.save")


def read_legacy(source: Source, options: Options) -> Any:
    """The storages follow the pickle, and only the pickle says how wide their elements are."""
    budget = Budget(source.size)
    with _reporting_damage():
        _skip_legacy_header(source, options, budget)
        start, survey = source.tell(), Survey(options, budget)
        survey.load(source)
        memories = {}
        for key in expect(Unpickler({}, options, budget).load(source), list):
            count = int.from_bytes(source.read(8), "little")
            memories[key] = source.read_memory(count * survey.item_sizes[expect(key, str)])
        end = source.tell()
        source.seek(start)
        unpickler = TensorUnpickler(lambda key, size: memories.pop(key), False, options, budget)
        loaded = unpickler.load(source)
        # Another object may follow in the same file.
        source.seek(end)
        return loaded


def names_in(source: Source, options: Options) -> dict[str, tuple[str, str]]:
    """The classes and functions that a file names, each with its module and its own name."""
    budget = Budget(source.size)
    survey = Survey(options, budget)
    with _reporting_damage():
        is_zip = source.read(2) == b"PK"
        source.seek(0)
        if not is_zip:
            _skip_legacy_header(source, options, budget)
        survey.load(_Zip(source, budget).pickle() if is_zip else source)
    return survey.names
