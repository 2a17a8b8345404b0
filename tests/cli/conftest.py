import shutil
import sys
import tomllib

import pytest
from models import TinyModel
from product import BINARY, EXAMPLE, QUICK, run

sys.path.insert(0, str(BINARY.with_name("python")))


@pytest.fixture(autouse=True)
def no_hub(monkeypatch, tmp_path):
    """No test reaches the real hub or the user's cache unless it asks to."""
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    for name in ("HF_HUB_CACHE", "HF_TOKEN", "HF_TOKEN_PATH", "HF_ENDPOINT"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    themes = tomllib.loads(EXAMPLE.with_name("phrases.toml").read_text(encoding="utf-8"))["themes"].values()
    words = [theme["hook"] + theme["words"]["thing"] + theme["words"]["act"] for theme in themes]
    return TinyModel(tmp_path_factory.mktemp("tiny"), EXAMPLE.read_text(encoding="utf-8"), themes=words)


@pytest.fixture(scope="session")
def analysed(tmp_path_factory, tiny):
    """The example's study, which tests only read."""
    folder = tmp_path_factory.mktemp("analysed") / "study"
    run("analyze", EXAMPLE, "-o", folder, "--model", tiny.folder, "--threads", 3, "--config", QUICK)
    return folder


@pytest.fixture
def study(analysed, tmp_path):
    """A copy to change."""
    return shutil.copytree(analysed, tmp_path / "study")
