"""The manual's examples run, and print what it shows."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, public_data

BLOCK = re.compile(r"^```(sh|python|text)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["tutorial.md", "usage.md", "findings.md", "data.md", "input.md"])
def test_examples(page, tmp_path):
    shutil.copytree(ROOT / "tests/inputs", tmp_path, dirs_exist_ok=True)
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    blocks, printed = BLOCK.findall((ROOT / "docs" / page).read_text()), None
    assert blocks
    variables = ""  # a reader's shell keeps them from block to block
    for language, text in blocks:
        if language == "text":
            assert printed == text
        else:
            for name in re.findall(r"--dataset (\w+)", text):  # skips the rest if it cannot be had
                public_data(name)
            command = ["sh", "-ec", variables + text] if language == "sh" else [sys.executable, "-c", text]
            printed = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
            variables += "".join(re.findall(r'^\w+="[^"]*"\n', text, re.MULTILINE))


def test_the_finding_in_the_readme(cli):
    (command, table), *_ = re.findall(
        r"\.venv/bin/tus (.*?)\n```\n\n```text\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL
    )
    assert cli(*command.split())[1] == table


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_hook_is_in_the_manual():
    declared = re.findall(r"^def (\w+)", (ROOT / "tus/search/core/hooks.py").read_text("utf-8"), re.MULTILINE)
    page = (ROOT / "docs/extending.md").read_text("utf-8")
    assert declared and [name for name in declared if f"`{name}`" not in page] == []
