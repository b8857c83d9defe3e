"""The file that Coq reads must be the one that Python runs. importlib says which that is."""

from collections.abc import Iterable
from importlib import import_module, invalidate_caches
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import cache_from_source
from inspect import getfile
from itertools import product
from pathlib import Path
from types import CodeType

from certron.prover.translator.kinds import Refusal


class _CacheReader(SourceFileLoader):
    """Loads a module as `python -O` would at one level, and writes no cache."""

    def __init__(self, file: Path, level: int) -> None:
        super().__init__(file.stem, str(file))
        self.cache = cache_from_source(file, optimization=level or "")
        self.level = level

    def get_data(self, path: str) -> bytes:
        return super().get_data(path if path == self.path else self.cache)

    def source_to_code(self, *_: object, **__: object) -> CodeType:  # type: ignore[override]
        source = self.get_data(self.path)
        return compile(source, self.path, "exec", dont_inherit=True, optimize=self.level)

    def set_data(self, *_: object, **__: object) -> None:
        pass


def module_file(folder: Path, name: str) -> Path:
    """The source of a dotted name: its `.py` file, or else the `__init__.py` of its folder."""
    place = folder.joinpath(*name.split("."))
    file = place.with_suffix(".py")
    return file if file.exists() else place / "__init__.py"


def module_names(folder: Path, package: str = "") -> list[str]:
    """The dotted name of all that can be imported from the folder, or from a package in it.

    Each must run as its `.py` file says.
    """
    folder, names = folder.resolve(), []
    place = folder.joinpath(*package.split("."))
    for name in sorted({entry.name.partition(".")[0] for entry in place.iterdir()} - {""}):
        if not (file := checked_file(folder, place, name)):
            continue
        if not (package and name == "__init__"):  # that one is the package itself
            names.append(package + name)
        if file.parent != place:
            names += module_names(folder, f"{package}{name}.")
    return names


def checked_file(folder: Path, place: Path, name: str) -> Path | None:
    """The source of what Python would import by this name from a place in the folder, if any."""
    invalidate_caches()
    spec = PathFinder.find_spec(name, [str(place)])
    if spec is None or (name == "__pycache__" and spec.origin is None):
        return None
    file = module_file(place, name)
    if spec.origin != str(file):
        found = Path(spec.origin or place / name).relative_to(folder)
        fault = f"in place of {file.name}" if file.exists() else "and Coq would not read it"
        raise Refusal(f"{found}: Python would import this {fault}: remove it")
    require_fresh_bytecode(file)
    return file


def require_unshadowed(file: Path, trusted: Iterable[str]) -> None:
    """Nothing beside a user's file takes the place of one of these packages."""
    invalidate_caches()
    for name, folder in product(trusted, (file.parent, file.resolve().parent)):
        spec = PathFinder.find_spec(name, [str(folder)])
        if spec and spec.origin and not Path(spec.origin).samefile(getfile(import_module(name))):
            raise Refusal(f"{spec.origin}: Python would import this in place of {name}: rename it")


def require_fresh_bytecode(file: Path) -> None:
    """Python trusts a cache by the source's size and time, and an unchecked one always."""
    for level in range(3):
        reader = _CacheReader(file, level)
        if not Path(reader.cache).exists():
            continue
        try:
            fresh = reader.source_to_code()
        except SyntaxError as error:
            raise Refusal(f"{file.name}:{error.lineno}: {error.msg}") from None
        if reader.get_code(file.stem) != fresh:
            raise Refusal(
                f"{reader.cache}: Python would run this in place of {file.name}: remove it"
            )
