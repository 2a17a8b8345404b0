"""Getting micromamba, with a stand-in for curl and no package manager on PATH."""

import hashlib
import shutil
import subprocess

import pytest
from product import ROOT, run

MANAGER = '#!/bin/sh\nwhile [ "$1" != --prefix ]; do shift; done\nmkdir -p "$2"\n'
TOOLS = ["bash", "cat", "chmod", "dirname", "mkdir", "mv", "readlink", "rm", "sha256sum", "shasum", "uname", "cp"]


@pytest.mark.parametrize("intact", [True, False])
def test_micromamba_is_used_only_if_its_digest_matches(tmp_path, intact):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    shutil.copy(ROOT / "environment.yml", tmp_path)
    path = tmp_path / "bin"
    path.mkdir()
    for tool in filter(shutil.which, TOOLS):
        (path / tool).symlink_to(shutil.which(tool))
    (tmp_path / "download").write_text(MANAGER if intact else MANAGER + "# altered\n")
    digest = hashlib.sha256(MANAGER.encode()).hexdigest()
    (path / "curl").write_text(
        f'#!/bin/sh\nif [ "$2" = -o ]; then cp "{tmp_path}/download" "$3"; else echo {digest}; fi\n'
    )
    (path / "curl").chmod(0o755)

    done = subprocess.run(
        [path / "bash", "-eu", tmp_path / "scripts/environment.sh"],
        env={"PATH": str(path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode == 0) == intact, done.stderr
    assert (tmp_path / ".environment/stamp").exists() == intact
    assert (tmp_path / ".tools/micromamba").exists() == intact


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("verselens top", "topics"),
        ("verselens topics s --min", "--min-size"),
        ("verselens enrich s --from l", "lastfm lrclib"),
    ],
)
def test_bash_completes_commands_options_and_choices(typed, offered):
    script = (
        f"{run('completion', 'bash').stdout}COMP_WORDS=({typed}); COMP_CWORD={typed.count(' ')}; "
        f'_verselens; echo "${{COMPREPLY[*]}}"'
    )
    assert subprocess.check_output(["bash"], input=script, text=True).strip() == offered
