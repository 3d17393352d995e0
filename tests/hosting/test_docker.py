"""What can be checked of the image without building it."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_image_installs_the_tested_versions():
    installs = re.findall(r"pip install (.*)", (ROOT / "Dockerfile").read_text())
    assert installs
    assert all("-c constraints.txt" in words for words in installs)
    assert "!constraints.txt" in (ROOT / ".dockerignore").read_text().split()
