"""Builds a recorded source with ROCm's compiler library, and prints the assembly.

Usage: build_rocm.py FILE OPTIONS
"""

import sys
import time
from ctypes import CDLL, byref, c_char_p, c_size_t, c_uint64, create_string_buffer
from pathlib import Path

ISA = b"amdgcn-amd-amdhsa--gfx1030"
# What ROCm's OpenCL runtime adds to an application's options.
RUNTIME_OPTIONS = (
    "-O3 -cl-kernel-arg-info -D__OPENCL_VERSION__=200 -D__IMAGE_SUPPORT__=1"
    " -mllvm -amdgpu-internalize-symbols"
    " -Xclang -finclude-default-header -Xclang -fdeclare-opencl-builtins"
)
# From amd_comgr.h.
OPENCL_1_2 = 1
SOURCE, LOG = 1, 5
COMPILE_WITH_DEVICE_LIBS, CODEGEN_TO_ASSEMBLY = 12, 5

comgr = CDLL("libamd_comgr.so.3")


def create(kind: str, *arguments: int) -> c_uint64:
    handle = c_uint64()
    getattr(comgr, f"amd_comgr_create_{kind}")(*arguments, byref(handle))
    return handle


def read(data_set: c_uint64, kind: int) -> str:
    data, size = c_uint64(), c_size_t()
    comgr.amd_comgr_action_data_get_data(data_set, kind, c_size_t(0), byref(data))
    comgr.amd_comgr_get_data(data, byref(size), None)
    text = create_string_buffer(size.value + 1)
    comgr.amd_comgr_get_data(data, byref(size), text)
    return text.value.decode()


def main(path: str, options: str) -> None:
    text = Path(path).read_bytes()
    source, data_set, info = create("data", SOURCE), create("data_set"), create("action_info")
    words = f"{RUNTIME_OPTIONS} {options}".encode().split()

    comgr.amd_comgr_set_data(source, c_size_t(len(text)), text)
    comgr.amd_comgr_set_data_name(source, b"source.cl")
    comgr.amd_comgr_data_set_add(data_set, source)
    comgr.amd_comgr_action_info_set_isa_name(info, ISA)
    comgr.amd_comgr_action_info_set_language(info, OPENCL_1_2)
    comgr.amd_comgr_action_info_set_logging(info, True)
    comgr.amd_comgr_action_info_set_option_list(
        info, (c_char_p * len(words))(*words), c_size_t(len(words))
    )

    start = time.process_time()
    for action in COMPILE_WITH_DEVICE_LIBS, CODEGEN_TO_ASSEMBLY:
        result = create("data_set")
        if comgr.amd_comgr_do_action(action, info, data_set, result):
            sys.exit(read(result, LOG))
        data_set = result
    print(read(data_set, SOURCE))
    print(f"seconds: {time.process_time() - start}")


if __name__ == "__main__":
    main(*sys.argv[1:])
