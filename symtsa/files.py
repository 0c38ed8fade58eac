"""Reading the user's files, and writing output whole or not at all."""

import shutil
from collections.abc import Iterable
from io import StringIO
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from symtsa.errors import InputError

FilePath = str | PathLike[str]


def read_text(path: FilePath) -> str:
    """The text of a UTF-8 file, with every line ending as a newline."""
    try:
        return StringIO(read_bytes(path).decode("utf-8-sig"), newline=None).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: this is not UTF-8 text; save the file again as UTF-8") from None


def read_bytes(path: FilePath) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def output_path(path: FilePath, inputs: Iterable[FilePath] = (), suffixes: tuple[str, ...] = ()) -> Path:
    """`path`, if output may go there. Call it before long work, so that a bad name is refused at once."""
    target = Path(path)
    if suffixes and target.suffix.lower() not in suffixes:
        raise InputError(f"cannot write {path}: its name must end in one of {', '.join(suffixes)}")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {target.parent}")
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    if target.exists() and any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise InputError(f"cannot write {path}: it is one of the inputs; choose another name")
    return target


def write_whole(path: FilePath, content: str | bytes, inputs: Iterable[FilePath] = ()) -> None:
    """Replace the file in one step, so that a failure leaves what was there before. Text is written as UTF-8."""
    target = output_path(path, inputs).resolve()
    try:
        with TemporaryDirectory(prefix=".symtsa-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
