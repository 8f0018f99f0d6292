"""Users' own code: carrying it to workers as it stands in memory, and finding it in tracebacks.

Pickle sends only the name of a class. A worker would import that from disk, or have it from an
earlier run, and so miss a reload or a global that was changed since.
"""

import contextlib
import functools
import io
import marshal
import pickle
import secrets
import sys
import sysconfig
import threading
import traceback
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from indoor_soccer_env.jit import KERNELS, kernel
from indoor_soccer_env.kernels.cache import OUR_PACKAGES

_LIBRARIES = {"site-packages", "dist-packages"}
_installed_bots: set[str] = set()
"""Folders and files among the libraries that count as a user's, since an entrant is from there."""
_made_here: weakref.WeakValueDictionary[str, "Parcel"] = weakref.WeakValueDictionary()
_one_at_a_time = threading.Lock()


class Parcel:
    """Packs objects, and keeps the user's classes, functions and modules that they need.

    The process that made a parcel unpacks with that very code. Any other gets a copy of it.
    """

    def __init__(self) -> None:
        self.token = secrets.token_hex(8)
        self.code: dict[int, Any] = {}
        self.sealed = b""
        self.folders = [
            folder
            for folder in (str(Path(entry).resolve()) for entry in [*sys.path, "."])
            if _is_users_file(folder)
        ]
        _made_here[self.token] = self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"code": {}, "installed": set(_installed_bots)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _count_as_users(state.pop("installed"))
        vars(self).update(state)

    def pack(self, thing: Any) -> bytes:
        """Return an object's present state."""
        code = self.code

        class Packer(cloudpickle.Pickler):  # type: ignore[misc]
            def persistent_id(self, one: Any) -> int | None:
                # An inner function may hold state, so it is copied with the object.
                is_code = isinstance(one, type | ModuleType) or (
                    isinstance(one, FunctionType | _Cached) and "<locals>" not in one.__qualname__
                )
                if isinstance(one, type) and hasattr(one, "predict"):
                    _count_as_users(_installed_package(one))
                if is_code and is_users(one):
                    return id(code.setdefault(id(one), one))
                return None

        Packer(file := io.BytesIO()).dump(thing)
        return file.getvalue()

    def seal(self) -> None:
        """Copy the code of all that was packed, with the globals that it reads, for workers."""
        if self.code:
            self.sealed = _by_value(self.code)

    @contextlib.contextmanager
    def opened(self) -> Iterator[Callable[[bytes], Any]]:
        """Give a function that makes a new copy of a packed object, for use inside the block."""
        original = _made_here.get(self.token)
        if original or not self.sealed:
            yield functools.partial(_unpack, (original or self).code)
            return
        with _one_at_a_time, _own_imports(self.folders):
            code, modules = _unsealed(self.token, self.sealed)
            sys.modules.update(modules)
            yield functools.partial(_unpack, code)


def where_it_failed(error: BaseException | None) -> str:
    """Return the lines of an error's traceback, and its causes', that are in a user's files."""
    if error is None:
        return ""
    if notes := [note for note in getattr(error, "__notes__", []) if note.startswith("  File ")]:
        return f"{notes[0]}\n"  # A worker has found the lines.
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename.endswith(".py") and _is_users_file(frame.filename)
    ]
    return where_it_failed(error.__cause__) + "".join(traceback.format_list(frames[-10:]))


def _installed_package(bot: type) -> set[str]:
    """Return where a bot's package lies, if it is installed and is not ours or SB3's."""
    name = bot.__module__.partition(".")[0]
    if name in (*OUR_PACKAGES, "stable_baselines3", "sb3_contrib") or is_users(bot):
        return set()
    return set(getattr(sys.modules[name], "__path__", [sys.modules[name].__file__]))


def _count_as_users(places: set[str]) -> None:
    if not places <= _installed_bots:
        _installed_bots.update(places)
        _is_users_file.cache_clear()


@functools.cache
def _is_users_file(name: str) -> bool:
    if any(map((path := Path(name)).is_relative_to, _installed_bots)):
        return True
    is_ours = any(path.is_relative_to(folder) for folder in _package_folders())
    is_standard = path.is_relative_to(sysconfig.get_path("stdlib"))
    return path.is_absolute() and not (is_ours or is_standard or _LIBRARIES & set(path.parts))


def _package_folders() -> list[str]:
    """Return the packages that count as installed even when they run from a clone."""
    modules = map(sys.modules.get, (*OUR_PACKAGES, "stable_baselines3"))
    return [folder for module in modules for folder in getattr(module, "__path__", [])]


def is_users(code: Any) -> bool:
    """Tell whether a module, class or function comes from a script and not an installed package."""
    module = code if isinstance(code, ModuleType) else sys.modules.get(code.__module__)
    if (
        module is None
        or vars(module).get("__name__") == "__main__"
        or "__carried__" in vars(module)
    ):
        return True
    if file := vars(module).get("__file__"):
        return str(file).endswith(".py") and _is_users_file(file)
    folders = getattr(vars(module).get("__spec__"), "submodule_search_locations", None) or []
    return any(map(_is_users_file, folders))


def _users_modules() -> dict[str, ModuleType]:
    return {
        name: module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType and not name.endswith("main__") and is_users(module)
    }


def _unpack(code: dict[int, Any], packed: bytes) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, number: int) -> Any:
            return code[number]

    return Unpacker(io.BytesIO(packed)).load()


_Cached = type(functools.cache(len))


class _Call:
    """Unpickles as the result of a call."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self.call


def _by_value(code: dict[int, Any]) -> bytes:
    """Pickle code, then the modules that its functions import, and last its kernels."""
    modules, functions = _users_modules(), []

    class Sealer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, one: Any) -> Any:
            if isinstance(one, ModuleType) and modules.get(one.__name__) is one:
                hidden = ("__builtins__", "__loader__", "__spec__", "__path__")
                names = {name: value for name, value in vars(one).items() if name not in hidden}
                return _new_module, (_identity(one),), names
            if isinstance(one, CodeType):  # cloudpickle would drop the file that tracebacks name.
                return marshal.loads, (marshal.dumps(one),)
            if isinstance(one, _Cached) and is_users(one):
                return _cached, (one.cache_parameters(), one.__wrapped__)
            if isinstance(one, FunctionType) and is_users(one):
                functions.append(one)
            return super().reducer_override(one)

    sealer = Sealer(file := io.BytesIO())
    for module in modules.values():  # A function's globals stay those of its module.
        sealer.globals_ref[id(vars(module))] = _Call(vars, _Call(_new_module, _identity(module)))
    registered = modules.keys() - cloudpickle.list_registry_pickle_by_value()
    with contextlib.ExitStack() as stack:
        for module in (modules[name] for name in registered if modules[name].__name__ == name):
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        sealer.dump(code)
        for function in functions:  # The list grows as modules are added.
            words = {word.rpartition(".")[2] for word in _words(function.__code__)}
            sealer.dump([one for name, one in modules.items() if name.rpartition(".")[2] in words])
        sealer.dump([function for function in functions if function in KERNELS])
    return file.getvalue()


def _words(code: CodeType) -> Iterator[str]:
    """Yield the names and strings in a function, any of which may be that of an import."""
    for word in (*code.co_names, *code.co_consts):
        if isinstance(word, CodeType):
            yield from _words(word)
        elif isinstance(word, str):
            yield word


def _identity(module: ModuleType) -> dict[str, Any]:
    """Return what relative imports need, and the mark by which ``is_users`` knows a copy."""
    names = {name: vars(module).get(name) for name in ("__name__", "__file__", "__package__")}
    folders = {"__path__": list(module.__path__)} if "__path__" in vars(module) else {}
    return names | folders | {"__carried__": True}


def _new_module(identity: dict[str, Any]) -> ModuleType:
    module = sys.modules.setdefault(identity["__name__"], ModuleType(identity["__name__"]))
    vars(module).update(identity)
    return module


def _cached(parameters: dict[str, Any], function: Callable[..., Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


@functools.lru_cache(maxsize=1)  # Kernels compile once for each run, and not for each job.
def _unsealed(token: str, sealed: bytes) -> tuple[dict[int, Any], dict[str, ModuleType]]:
    # Otherwise cloudpickle would update an earlier run's classes, which keep deleted attributes.
    cloudpickle.cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()
    unpickler, parts = pickle.Unpickler(io.BytesIO(sealed)), []
    with contextlib.suppress(EOFError):
        while True:
            parts.append(unpickler.load())
    for function in parts[-1]:
        kernel(function)
    return parts[0], _users_modules()


@contextlib.contextmanager
def _own_imports(folders: list[str]) -> Iterator[None]:
    """Hide the user's modules that this process has, and afterwards forget the block's."""
    hidden, path = {name: sys.modules.pop(name) for name in _users_modules()}, sys.path[:]
    sys.path[:0] = folders
    try:
        yield
    finally:
        for name in _users_modules():
            del sys.modules[name]
        sys.modules.update(hidden)
        sys.path[:] = path
