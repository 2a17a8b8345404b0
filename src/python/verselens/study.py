"""What lies behind the generated methods of Study."""

from pathlib import Path
from typing import Any

from ._calls import INTERFACE, FilePath, InputError, Options, Summary, call
from ._inputs import Songs, as_files
from .result import Result


def screen(*inputs: Songs, **options: Any) -> Any:
    """Verdicts from the lexicon alone, as a pyarrow.Table. It takes the options of Study.screen."""
    with as_files(inputs) as files:
        return call("screen", files, options, {})[1]


class StudyBase:
    """A folder of songs, vectors and results. It is made when songs are first added.

    Methods have the commands' names and options, but that `import` is `add`. Shared options given here, such as
    `model` or `seed`, hold for every call.
    """

    def __init__(self, path: FilePath, **shared: Any) -> None:
        if unknown := set(shared) - {option["name"] for option in INTERFACE["shared"]}:
            raise InputError(f"{min(unknown)} is not a shared option. Give it to the method that takes it.")
        self.path = Path(path).expanduser().absolute()
        self.shared = shared

    def __repr__(self) -> str:
        return f"Study({str(self.path)!r})"

    def result(self, analysis: str, run: str | None = None) -> Result:
        """An analysis's saved result. Raises InputError if there is none, or if the songs have changed since."""
        return Result(self.path, run or self.shared.get("run") or "", analysis)

    def _call(self, command: str, options: Options, *operands: FilePath) -> tuple[Summary, Any]:
        return call(command, [self.path, *operands], options, self.shared)

    def _analysis(self, name: str, options: Options) -> Result:
        self._call(name, options)
        return self.result(name, options["run"])

    def _add(self, inputs: tuple[Songs, ...], options: Options, command: str = "import") -> Summary:
        with as_files(inputs) as files:
            return call(command, files, {**options, "output": self.path}, self.shared)[0]

    def _analyze(self, inputs: tuple[Songs, ...], options: Options) -> Summary:
        return self._add(inputs, options, "analyze")

    def _embed(self, options: Options) -> Summary:
        return self._call("embed", options)[0]

    def _place(self, inputs: tuple[Songs, ...], options: Options) -> Any:
        with as_files(inputs) as files:
            return self._call("place", options, *files)[1]

    def _screen(self, inputs: tuple[Songs, ...], options: Options) -> Any:
        options = {**options, "study": self.path}
        if (client := options.pop("client")) is not None:
            from .cluster import screen_on

            if inputs:
                raise InputError("a cluster screens the study's own songs. Add these first.")
            return screen_on(client, self._table(None, {}), options, self.shared)
        with as_files(inputs) as files:
            return call("screen", files, options, self.shared)[1]

    def _decide(self, song: str, verdict: str, options: Options) -> None:
        self._call("decide", options, str(song), verdict)

    def _enrich(self, options: Options) -> Summary:
        return self._call("enrich", options)[0]

    def _vectors(self, output: FilePath, group: str, options: Options) -> Summary:
        return self._call("vectors", {**options, "output": output}, group)[0]

    def _search(self, query: str, options: Options) -> Any:
        return self._call("search", options, query)[1]

    def _table(self, name: str | None, options: Options) -> Any:
        return self._call("table", options, *([name] if name else []))[1]

    def _report(self, options: Options) -> Path:
        said = dict(line.split(": ", 1) for line in self._call("report", options)[0].splitlines())
        return Path(said["To share, without lyrics"], "report.html") if options["share"] else Path(said["Report"])
