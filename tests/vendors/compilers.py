"""Runs the vendors' runtime and compilers from the folders that they were unpacked into."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LIBRARIES = "usr/lib/x86_64-linux-gnu"
# For one process, of CPU time and by the clock.
CPU_SECONDS, SECONDS = 60, 600


class Failure(Exception):
    """A pipeline or a build did not end well."""


@dataclass(frozen=True)
class Cost:
    """Of a program's worst kernel. Intel's compilers choose a SIMD width, and AMD's registers."""

    seconds: float
    spill: int  # bytes of spill and scratch: for a thread on Intel, and for a work item on AMD
    width: int = 0
    registers: int = 0


def run(command: Sequence[object], env: Mapping[str, object], folder: Path) -> str:
    try:
        result = subprocess.run(
            ["prlimit", f"--cpu={CPU_SECONDS}", "--core=0", *map(str, command)],
            env={**os.environ, **{name: str(value) for name, value in env.items()}},
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"it did not end in {SECONDS} s") from None
    if result.returncode:
        raise Failure(f"exit status {result.returncode}: {result.stdout.strip()[-600:]}")
    return result.stdout


def find_numbers(label: str, text: str) -> list[float]:
    return [float(number) for number in re.findall(rf"^\s*{label}:\s+([\d.]+)", text, re.M)]


def find_most(label: str, text: str) -> float:
    numbers = find_numbers(label, text)
    if not numbers:
        raise Failure(f'the compiler printed no "{label}"')
    return max(numbers)


def options_of(source: str) -> str:
    return source.partition("\n")[0].removeprefix("//").strip()


def play_on_intel(prefix: Path, build: Path, pipeline: str) -> dict[str, Cost]:
    """Plays it on Intel's runtime, which simulates a Tiger Lake GPU. Gives what it has built."""
    lines = (build / "tests/vendors/environment").read_text().splitlines()
    with tempfile.TemporaryDirectory() as folder:
        env: dict[str, object] = {
            **dict(line.split("=", 1) for line in lines),
            "LD_LIBRARY_PATH": prefix / LIBRARIES,
            "OCL_ICD_VENDORS": prefix / LIBRARIES / "intel-opencl/libigdrcl.so",
            "RIG_ICD_VENDORS": prefix / LIBRARIES / "intel-opencl/libigdrcl.so",
            "GST_CL_DEVICE": "Intel",
            "RIG_MODES": "tiled-surfaces",
            "NEOReadDebugKeys": 1,
            "SetCommandStreamReceiver": 1,
            "ProductFamilyOverride": "tgllp",
            # With /dev/null it crashes on a shared surface.
            "AUBDumpCaptureFileName": f"{folder}/commands.aub",
            "RECORDER_FOLDER": folder,
        }
        run([build / "tests/vendors/play", pipeline], env, HERE.parents[1])
        costs = {}
        for path in sorted(Path(folder).glob("*.json")):
            cost = json.loads(path.read_text())
            costs[path.with_suffix(".cl").read_text()] = Cost(
                cost["milliseconds"] / 1000, cost["spill"], cost["width"]
            )
        return costs


def build_apart(
    prefix: Path, source: str, command: Sequence[object], env: Mapping[str, object]
) -> tuple[str, bytes]:
    """Runs a program with the newer C library in `prefix`. {} stands for a scratch folder, which
    has the source as `in.cl`. Gives what the program prints, and the file `out.bin`."""
    loader = [prefix / LIBRARIES / "ld-linux-x86-64.so.2", "--library-path", prefix / LIBRARIES]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.cl").write_text(source)
        Path(folder, "out.bin").touch()
        text = run(loader + [str(word).replace("{}", folder) for word in command], env, prefix)
        return text, Path(folder, "out.bin").read_bytes()


def build_with_igc(prefix: Path, source: str) -> Cost:
    command = [sys.executable, HERE / "build_igc.py", "{}/in.cl", options_of(source), "{}"]
    text, binary = build_apart(prefix, source, command, {"NEO_CACHE_PERSISTENT": 0})
    kernels = re.findall(
        r"- name: +(?!Intel_Symbol)\w+\n(?: {4}.*\n)*? {4}execution_env:\n((?: {6}.*\n)+)",
        binary.decode(errors="replace"),
    )
    if not kernels:
        raise Failure("the binary describes no kernel")
    return Cost(
        find_most("seconds", text),
        max(int(sum(find_numbers("(?:spill|private)_size", kernel))) for kernel in kernels),
        min(int(find_most("simd_size", kernel)) for kernel in kernels),
    )


def build_with_rocm(prefix: Path, source: str) -> Cost:
    headers = min(prefix.glob("usr/lib/clang/*/include"))
    command = [sys.executable, HERE / "build_rocm.py", "{}/in.cl"]
    command += [f"{options_of(source)} -I {headers.relative_to(prefix)}"]
    text, _ = build_apart(prefix, source, command, {"AMD_COMGR_CACHE": 0})
    return Cost(
        find_most("seconds", text),
        int(find_most(r"\.private_segment_fixed_size", text)),
        registers=int(find_most(r"\.vgpr_count", text)),
    )


def build_with_rusticl(prefix: Path, source: str) -> Cost:
    # The two lines that the library writes otherwise for this driver than for Intel's.
    source = source.replace("#define GST_CL_HAS_FMA 1", "#define GST_CL_HAS_FMA 0")
    source = source.replace("#define GST_CL_DRIVER_INLINES 0", "#define GST_CL_DRIVER_INLINES 1")
    command = ["--preload", prefix / LIBRARIES / "libamdgpu_noop_drm_shim.so", sys.executable]
    command += [HERE / "build_rusticl.py", "{}/in.cl", options_of(source)]
    env = {
        "OCL_ICD_VENDORS": prefix / LIBRARIES / "libRusticlOpenCL.so.1",
        "RUSTICL_ENABLE": "radeonsi",
        "AMDGPU_GPU_ID": "navi21",
        "AMD_DEBUG": "cs,asm,stats",
        "MESA_SHADER_CACHE_DISABLE": "true",
    }
    text = build_apart(prefix, source, command, env)[0].partition("The build starts")[2]
    words = find_most("Private memory VGPRs", text) + find_most("Spilled VGPRs", text)
    return Cost(find_most("seconds", text), 4 * int(words), registers=int(find_most("VGPRS", text)))
