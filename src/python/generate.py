"""Writes the Study class, with a typed and documented method for each command, and the extension's stub.

Usage: generate.py PACKAGE_FOLDER
"""

import importlib
import json
import sys
import textwrap
from pathlib import Path
from typing import Any

from nanobind.stubgen import StubGen

TYPES = {"flag": "bool", "integer": "int", "real": "float", "text": "str", "texts": "Values", "reals": "Values"}
# Python has its own ways to say these.
LEFT_OUT = {"format", "output", "study", "part"}
CLIENT = {"name": "client", "kind": "", "help": "A dask.distributed.Client to spread the work over."}
# Each command's method, its leading parameters, and its result.
METHODS = {
    "import": ("add", "*inputs: Songs", "Summary"),
    "analyze": ("analyze", "*inputs: Songs", "Summary"),
    "embed": ("embed", "", "Summary"),
    "place": ("place", "*inputs: Songs", "pa.Table"),
    "screen": ("screen", "*inputs: Songs", "pa.Table"),
    "decide": ("decide", "id: str, verdict: str", "None"),
    "enrich": ("enrich", "", "Summary"),
    "vectors": ("vectors", "output: FilePath, group: str = 'all'", "Summary"),
    "search": ("search", "query: str", "pa.Table"),
    "table": ("table", "name: str | None = None", "pa.Table"),
    "report": ("report", "", "Path"),
}
HEAD = '''"""Generated from the commands' declarations."""

from pathlib import Path
from typing import Any, Literal

import pyarrow as pa

from ._calls import FilePath, Summary, Values
from ._inputs import Songs
from .result import Result
from .study import StudyBase


class Study(StudyBase):
    __doc__ = StudyBase.__doc__
'''


def type_of(option: dict[str, Any]) -> str:
    if option.get("choices"):
        return f"Literal{option['choices']}"
    return "FilePath" if option.get("reaches_out") and option["kind"] == "text" else TYPES.get(option["kind"], "Any")


def method(name: str, leading: str, result: str, call: str, summary: str, options: list[dict[str, Any]]) -> str:
    # `from` is Python's own word.
    named = {
        option["name"] + "_" * (option["name"] == "from"): option
        for option in options
        if option["name"] not in LEFT_OUT
    }
    parameters = [leading] * bool(leading) + ["*"] * (not leading.startswith("*"))
    parameters += [f"{key}: {type_of(option)} | None = None" for key, option in named.items()]
    helps = [textwrap.fill(f"{key}: {option['help']}", 110, subsequent_indent="    ") for key, option in named.items()]
    documentation = "\n".join([summary, "", *helps])
    given = ", ".join(f"{option['name']!r}: {key}" for key, option in named.items())
    more = name in ("analyze", "embed")  # These take any analysis's options too.
    return (
        f"\n    def {name}(self, {', '.join(parameters)}{', **options: Any' * more}) -> {result}:\n"
        f"        {documentation!r}\n"
        f"        return self.{call}{{{given}{', **options' * more}}})\n"
    )


def main() -> None:
    package = Path(sys.argv[1])
    sys.path.insert(0, str(package))
    core = importlib.import_module("_core")
    interface = json.loads(core.interface())
    shared = [
        *interface["shared"],
        {"name": "config", "kind": "text", "reaches_out": True, "help": "A TOML file of options."},
    ]
    analyses = {analysis["name"]: (analysis["name"], "", "Result") for analysis in interface["analyses"]}
    text = HEAD
    for command, (name, leading, result) in (METHODS | analyses).items():
        declared = interface["commands"][command]
        operands = [part.split(":")[0].strip(" *") + ", " for part in leading.split(",") if part]
        call = f"_analysis({name!r}, " if command in analyses else f"_{name}({''.join(operands)}"
        client = [CLIENT] * (command in ("analyze", "embed", "screen", *analyses))
        text += method(name, leading, result, call, declared["help"], declared["options"] + shared + client)
    stubs = StubGen(core)
    stubs.put(core)
    (package / "_core.pyi").write_text(stubs.get(), encoding="utf-8")
    (package / "py.typed").touch()
    (package / "_study.py").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
