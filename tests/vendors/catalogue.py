"""The pipelines whose kernels are built: each element at its defaults, and then other settings."""

from dataclasses import dataclass, replace

SIZE = "width=640,height=360"
VA = "video/x-raw(memory:VAMemory)"
NV12, RGBA = "format=NV12", "format=RGBA"
HDR = "format=P010_10LE,colorimetry=bt2100-pq"
SMALLER = f"{NV12},width=320,height=180"
KERNELS = "location=tests/examples/kernels"


@dataclass(frozen=True)
class Job:
    name: str
    element: str  # it gets the name "e"
    input: str = NV12
    output: str = NV12
    before: str = ""  # elements between the source and it
    after: str = ""
    more: str = ""  # further branches, in which {frames} is another source like the main one
    must_fit: bool = False  # with no spill
    is_default: bool = True

    @property
    def factory(self) -> str:
        return self.element.split()[0]

    @property
    def has_surfaces(self) -> bool:
        return any(name in self.input for name in ("NV12", "P010"))

    def describe(self, on_surfaces: bool) -> str:
        frames = f"videotestsrc num-buffers=4 ! video/x-raw,{SIZE},{self.input}"
        element = f"{self.element} name=e"
        end = f"video/x-raw,{self.output} ! fakesink"
        if on_surfaces:
            frames += f" ! vapostproc ! {VA},{SIZE},{self.input}"
        # These two exist to copy.
        if on_surfaces and self.factory not in ("cldownload", "clupload"):
            element += " zero-copy=required"
            end = f"{VA},{self.output} ! vah264enc ! fakesink"
            if NV12 not in self.output:
                end = f"video/x-raw(ANY),{self.output} ! clconvert zero-copy=required"
                end += f" ! {VA},{NV12} ! vah264enc ! fakesink"
        start = "" if self.factory == "clprogramsrc" else frames
        main = " ! ".join(filter(None, (start, self.before, element, self.after, end)))
        return f"{main} {self.more.format(frames=frames)}"


def still(caps: str, pad: str) -> str:
    return f"videotestsrc num-buffers=1 ! video/x-raw,framerate=0/1,{caps} ! clupload ! e.{pad}"


def matrix(side: int) -> str:
    return "clconvolution matrix=" + ",".join(["1"] * side * side)


def fitting(*jobs: Job) -> list[Job]:
    return [replace(job, must_fit=True) for job in jobs]


LOGO = still(f"{RGBA},width=96,height=64", "overlay_0")
MAPS = " ".join(still(f"format=GRAY16_LE,{SIZE}", pad) for pad in ("xmap", "ymap"))
SECOND = "{frames} ! e."
WALL = " ".join(
    f"sink_{i}::xpos={i % 2 * 320} sink_{i}::ypos={i // 2 * 180} sink_{i}::width=320"
    f" sink_{i}::height=180"
    for i in range(4)
)
DEINTERLACE = "cldeinterlace mode=interlaced"
LUT = "cllut location=tests/examples/warm.cube"
XFADE = "clxfade offset=33000000"

DEFAULTS = fitting(
    Job("transpose", "cltranspose"),
    Job("convert to RGBA", "clconvert", output=RGBA),
    Job("convert 10 bits", "clconvert", "format=P010_10LE"),
    Job("scale", "clconvert", output=SMALLER),
    Job("tone map", "cltonemap", HDR),
    Job("tone map and scale", "cltonemap", HDR, SMALLER),
    Job("overlay", "cloverlay", more=LOGO),
    Job("subtitles", "cloverlaycompositor", before="textoverlay text=Hello"),
    Job("wall", f"clcompositor {WALL}", more=" ".join([SECOND] * 3)),
    Job("deinterlace", DEINTERLACE),
) + [
    Job("balance", "clbalance saturation=1.4 gamma=1.2"),
    Job("blur", "clblur"),
    Job("chroma key", "clchromakey", output="format=A420"),
    Job("colour key", "clcolorkey", RGBA, RGBA),
    Job("convolution", matrix(3)),
    Job("cross-fade", XFADE, more=SECOND + "sink_1"),
    Job("deshake", "cldeshake smoothing=1"),
    Job("edge", "cledge"),
    Job("LUT", LUT),
    Job("morphology", "clmorphology"),
    Job("non-local means", "clnlmeans"),
    Job("pad", "clpad top=40 bottom=40"),
    Job("remap", "clremap", more=MAPS),
    Job("transform", "cltransform angle=0.2"),
    Job("unsharp", "clunsharp"),
    Job("upload", "clupload", after="cltranspose"),
    Job("download", "cldownload", before="cltranspose"),
    Job("application's kernel", "clfilterapp"),
    Job("user's filter", f"clprogram {KERNELS}/rotate.cl"),
    Job(
        "user's mixer",
        f"clprogrammixer {KERNELS}/displace.cl sampling=rgb params=p,depth=0.05",
        more=SECOND + "input_0",
    ),
    Job("user's source", f"clprogramsrc num-buffers=4 {KERNELS}/landscape.cl"),
]

# Those that change a kernel's code, each at its most costly.
SETTINGS = fitting(
    Job("scale, nearest", "clconvert method=nearest-neighbour", output=SMALLER),
    Job("scale, bilinear", "clconvert method=bilinear", output=SMALLER),
    Job("scale and turn", "clconvert video-direction=90r", output=f"{NV12},width=180,height=320"),
    Job("scale with borders", "clconvert", output=f"{SMALLER},pixel-aspect-ratio=2/1"),
    Job("scale, RGBA", "clconvert", RGBA, SMALLER.replace(NV12, RGBA)),
    Job("convert from RGBA", "clconvert", RGBA),
    Job("convert I420", "clconvert", "format=I420"),
    Job("tone map HLG", "cltonemap", HDR.replace("pq", "hlg")),
    Job("tone map, bilinear", "cltonemap method=bilinear", HDR, SMALLER),
    Job(
        "overlay, scaled",
        "cloverlay overlay_0::width=200 overlay_0::method=bilinear overlay_0::corner-radius=8",
        more=LOGO,
    ),
    Job("overlay on HDR", "cloverlay", HDR, HDR, more=LOGO),
    Job("picture in picture", "clcompositor sink_1::width=320 sink_1::alpha=0.5", more=SECOND),
    Job("deinterlace, yadif", f"{DEINTERLACE} method=yadif"),
    Job("deinterlace, bob", f"{DEINTERLACE} method=bob"),
) + [
    Job("blur, box", "clblur method=box passes=2"),
    Job("blur, pixelate", "clblur method=pixelate"),
    Job("blur, mask", 'clblur regions="<<20,20,100,100>>"'),
    Job("blur, region", 'clblur sigma=3 regions="<<21,21,100,100>>"'),
    Job("convolution 5×5", matrix(5)),
    Job("convolution 7×7", matrix(7)),
    Job("LUT, trilinear", f"{LUT} interpolation=trilinear"),
    Job("non-local means, 21", "clnlmeans patch-size=21"),
    Job("transform, lanczos", "cltransform scale-x=0.5 method=lanczos"),
    Job("slide", f"{XFADE} transition=slideleft", more=SECOND + "sink_1"),
]

# These weight colour by alpha, which makes the largest kernels of all.
WEIGHTING = {"clblur", "clconvolution", "cldeinterlace", "cldeshake", "cledge", "clmorphology"}
WEIGHTING |= {"clnlmeans", "clremap", "cltransform", "clunsharp", "clxfade"}
SETTINGS += [
    replace(job, name=f"{job.name}, RGBA", input=RGBA, output=RGBA)
    for job in DEFAULTS + SETTINGS
    if job.factory in WEIGHTING
]

JOBS = DEFAULTS + [replace(job, is_default=False) for job in SETTINGS]
