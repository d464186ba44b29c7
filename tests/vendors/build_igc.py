"""Builds a recorded source for Alder Lake with Intel's offline compiler, as FOLDER/out.bin.

Usage: build_igc.py FILE OPTIONS FOLDER
"""

import sys
import time
from ctypes import CDLL, c_char_p


def main(path: str, options: str, folder: str) -> None:
    words = ["ocloc", "compile", "-q", "-device", "adlp", "-file", path, "-options", options]
    words += ["-out_dir", folder, "-output", "out", "-output_no_suffix"]
    arguments = (c_char_p * len(words))(*map(str.encode, words))
    ocloc = CDLL("libocloc.so")

    start = time.process_time()
    if ocloc.oclocInvoke(len(words), arguments, *[None] * 12):
        sys.exit("The build failed")
    print(f"seconds: {time.process_time() - start}")


if __name__ == "__main__":
    main(*sys.argv[1:])
