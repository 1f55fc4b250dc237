"""Run the benchmarks, all or those named, and write their tables into docs/speed.md."""

import ast
import compileall
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/speed.md"
INTRODUCTION = """# Speed

`make benchmarks` measures these figures and writes this page; `python benchmarks/run.py NAME` redoes one
table. Each ratio comes from one run, side by side. Machine: {machine}.

The peers pomegranate, aeon and mediapipe pin other library versions, so their rows need
environments of their own. Name those Pythons in
`BENCH_HMM_PYTHON`, `BENCH_DEFAULT_PYTHON` and `MEDIAPIPE_PYTHON`.
"""


def machine() -> str:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    name = cpu[1] if cpu else platform.machine()
    return f"{os.cpu_count()} cores of {name}, Python {platform.python_version()}"


def measured(script: Path) -> str:
    environment = {
        "PYTHONPATH": os.pathsep.join([str(ROOT / "src"), str(ROOT / "test")]),
        "OPENBLAS_NUM_THREADS": "1",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
    }
    done = subprocess.run(
        [os.environ.get(f"{script.stem.upper()}_PYTHON", sys.executable), script],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        text=True,
    )
    print(done.stdout, flush=True)
    return "" if done.returncode else done.stdout.strip()


def main() -> None:
    compileall.compile_dir(ROOT / "src", quiet=1)  # as the peers are, even under PYTHONDONTWRITEBYTECODE
    old = re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", PAGE.read_text(), re.MULTILINE) if PAGE.exists() else []
    bodies, sections, failed = dict(old), [], []
    for script in sorted((ROOT / "benchmarks").glob("bench_*.py")):
        name = script.stem.removeprefix("bench_")
        title, _, method = (ast.get_docstring(ast.parse(script.read_text())) or name).partition("\n")
        title = title.rstrip(".")
        if name in sys.argv[1:] or len(sys.argv) == 1:
            if table := measured(script):
                bodies[title] = f"{table}\n\n{method.strip()} (`benchmarks/{script.name}`)"
            else:
                failed.append(name)
        if title in bodies:
            sections.append(f"## {title}\n\n{bodies[title].strip()}\n")
    PAGE.write_text("\n".join([INTRODUCTION.format(machine=machine()), *sections]))
    if failed:
        sys.exit(f"failed, and left as they were: {', '.join(failed)}")


if __name__ == "__main__":
    main()
