"""Builds a recorded source on the first OpenCL GPU. radeonsi prints what it has made.

Usage: build_rusticl.py FILE OPTIONS
"""

import sys
import time
from ctypes import CDLL, byref, c_char_p, c_size_t, c_ulong, c_void_p, create_string_buffer
from pathlib import Path

CL_DEVICE_TYPE_ALL = 0xFFFFFFFF
CL_PROGRAM_BUILD_LOG = 0x1183


def main(path: str, options: str) -> None:
    cl = CDLL("libOpenCL.so.1")
    cl.clCreateContext.restype = cl.clCreateProgramWithSource.restype = c_void_p
    platform, device = c_void_p(), c_void_p()
    if cl.clGetPlatformIDs(1, byref(platform), None) or cl.clGetDeviceIDs(
        platform, c_ulong(CL_DEVICE_TYPE_ALL), 1, byref(device), None
    ):
        sys.exit("rusticl offers no device")
    context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
    source = c_char_p(Path(path).read_bytes())
    program = c_void_p(cl.clCreateProgramWithSource(context, 1, byref(source), None, None))

    print("The build starts", flush=True)
    start = time.process_time()
    if cl.clBuildProgram(program, 1, byref(device), options.encode(), None, None):
        log = create_string_buffer(1 << 20)
        cl.clGetProgramBuildInfo(
            program, device, CL_PROGRAM_BUILD_LOG, c_size_t(len(log)), log, None
        )
        sys.exit(log.value.decode())
    if cl.clCreateKernelsInProgram(program, 16, (c_void_p * 16)(), None):
        sys.exit("rusticl creates no kernels")
    print(f"seconds: {time.process_time() - start}")


if __name__ == "__main__":
    main(*sys.argv[1:])
