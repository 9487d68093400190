"""The cache of compiled kernels."""

import os
import subprocess
import sys

KERNEL = """
import numpy as np
from callee import term
from tus.native import bind, kernel

@kernel
def total(values):
    result = 0
    for index in range(len(values)):
        result += term(values[index])
    return result

print(bind(total, np.arange(4))())
"""
CALLEE = "from tus.native import kernel\n@kernel\ndef term(value):\n    return {} * value\n"


def test_code_is_reused_until_a_callee_changes_or_the_cache_is_damaged(tmp_path):
    def run(cache="cache"):
        environment = {**os.environ, "TUS_CACHE_DIR": str(tmp_path / cache)}
        done = subprocess.run(
            [sys.executable, "-B", "main.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return int(done.stdout), "compiling" in done.stderr

    (tmp_path / "main.py").write_text(KERNEL)
    (tmp_path / "callee.py").write_text(CALLEE.format(2))
    assert [run(), run()] == [(12, True), (12, False)]
    (tmp_path / "callee.py").write_text(CALLEE.format(3))
    assert run() == (18, True)
    for file in (tmp_path / "cache").rglob("*.bin"):
        file.write_bytes(file.read_bytes()[:-50])
    assert [run(), run()] == [(18, True), (18, False)]
    assert run(cache="main.py/unwritable") == (18, True)
