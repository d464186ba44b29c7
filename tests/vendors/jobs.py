"""The pipelines whose kernels are built: each element at its defaults, and then other settings."""

from dataclasses import dataclass, replace

SIZE = "width=640,height=360"
VA = "video/x-raw(memory:VAMemory)"
HDR = "format=P010_10LE,colorimetry=bt2100-pq"
SMALLER = "width=320,height=180"
KERNELS = "location=tests/examples/kernels"


@dataclass(frozen=True)
class Job:
    name: str
    element: str  # its name is "e"
    input: str = "format=NV12"
    output: str = "format=NV12"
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
        element = self.element if "name=" in self.element else f"{self.element} name=e"
        end = f"video/x-raw,{self.output} ! fakesink"
        if on_surfaces:
            frames += f" ! vapostproc ! {VA}"
        if on_surfaces and self.factory != "cldownload":
            element += " zero-copy=required"
            if "NV12" in self.output:
                end = f"{VA},{self.output} ! vah264enc ! fakesink"
            else:
                end = f"video/x-raw(ANY),{self.output} ! clconvert zero-copy=required"
                end += f" ! {VA},format=NV12 ! vah264enc ! fakesink"
        start = "" if self.factory == "clprogramsrc" else f"{frames} ! "
        return f"{start}{element} ! {end} {self.more.format(frames=frames)}"


def still(caps: str, pad: str) -> str:
    return f"videotestsrc num-buffers=1 ! video/x-raw,framerate=0/1,{caps} ! clupload ! e.{pad}"


def fitting(name: str, element: str, **fields: str) -> Job:
    return replace(Job(name, element, must_fit=True), **fields)  # type: ignore[arg-type]


def with_alpha(job: Job, name: str = "RGBA") -> Job:
    caps = f"format={name}"
    return replace(job, name=f"{job.name}, {name}", input=caps, output=caps, must_fit=False)


LOGO = still("format=RGBA,width=96,height=64", "overlay_0")
MAPS = " ".join(still(f"format=GRAY16_LE,{SIZE}", pad) for pad in ("xmap", "ymap"))
WALL = " ".join(
    f"sink_{i}::xpos={i % 2 * 320} sink_{i}::ypos={i // 2 * 180} sink_{i}::width=320"
    f" sink_{i}::height=180"
    for i in range(4)
)
XFADE = "clxfade offset=33000000"
NV12_SMALLER = f"format=NV12,{SMALLER}"


def matrix(side: int) -> str:
    return "clconvolution matrix=" + ",".join(["1"] * side * side)


DEFAULTS = [
    fitting("transpose", "cltranspose"),
    fitting("convert to RGBA", "clconvert", output="format=RGBA"),
    fitting("convert 10 bits", "clconvert", input="format=P010_10LE"),
    fitting("scale", "clconvert", output=NV12_SMALLER),
    fitting("tone map", "cltonemap", input=HDR),
    fitting("tone map and scale", "cltonemap", input=HDR, output=NV12_SMALLER),
    fitting("overlay", "cloverlay", more=LOGO),
    fitting("wall", f"clcompositor {WALL}", more=" ".join(["{frames} ! e."] * 3)),
    fitting("deinterlace", "cldeinterlace mode=interlaced"),
    Job("balance", "clbalance saturation=1.4 gamma=1.2"),
    Job("blur", "clblur"),
    Job("chroma key", "clchromakey", output="format=A420"),
    Job("colour key", "clcolorkey", "format=RGBA", "format=RGBA"),
    Job("convolution", matrix(3)),
    Job("deshake", "cldeshake smoothing=1"),
    Job("download", "cldownload"),
    Job("edge", "cledge"),
    Job("application's kernel", "clfilterapp name=app"),
    Job("LUT", "cllut location=tests/examples/warm.cube"),
    Job("morphology", "clmorphology"),
    Job("non-local means", "clnlmeans"),
    Job("subtitles", "cloverlaycompositor"),
    Job("pad", "clpad top=40 bottom=40"),
    Job("user's kernel", f"clprogram {KERNELS}/rotate.cl"),
    Job("user's mixer", f"clprogrammixer {KERNELS}/displace.cl sampling=rgb params=p,depth=0.05",
        more="{frames} ! e.input_0"),
    Job("user's source", f"clprogramsrc num-buffers=4 {KERNELS}/landscape.cl",
        output=f"format=NV12,{SIZE}"),
    Job("remap", "clremap", more=MAPS),
    Job("transform", "cltransform angle=0.2"),
    Job("unsharp", "clunsharp"),
    Job("upload", "clupload name=e zero-copy=auto ! clbalance contrast=1.1"),
    Job("cross-fade", XFADE, more="{frames} ! e.sink_1"),
]

# Those that change a kernel's code, each at its most costly.
SETTINGS = [
    *(
        fitting(f"scale, {method}", f"clconvert method={method}", output=NV12_SMALLER)
        for method in ("nearest-neighbour", "bilinear")
    ),
    fitting("scale and turn", "clconvert video-direction=90r",
            output="format=NV12,width=180,height=320"),
    fitting("scale with borders", "clconvert",
            output="format=NV12,width=320,height=320,pixel-aspect-ratio=1/1"),
    fitting("convert from RGBA", "clconvert", input="format=RGBA"),
    fitting("convert I420", "clconvert", input="format=I420"),
    fitting("tone map HLG", "cltonemap", input=HDR.replace("pq", "hlg")),
    fitting("tone map, bilinear", "cltonemap method=bilinear", input=HDR, output=NV12_SMALLER),
    fitting("overlay, scaled", "cloverlay overlay_0::width=200 overlay_0::method=bilinear"
            " overlay_0::corner-radius=8", more=LOGO),
    fitting("overlay on HDR", "cloverlay", input=HDR, output=HDR, more=LOGO),
    fitting("picture in picture", "clcompositor sink_1::width=320 sink_1::height=180"
            " sink_1::alpha=0.5", more="{frames} ! e."),
    fitting("deinterlace, yadif", "cldeinterlace mode=interlaced method=yadif"),
    fitting("deinterlace, bob", "cldeinterlace mode=interlaced method=bob"),
    Job("blur, box", "clblur method=box passes=2"),
    Job("blur, pixelate", "clblur method=pixelate"),
    Job("blur, mask", 'clblur regions="<<20,20,100,100>>"'),
    Job("blur, region", 'clblur sigma=3 regions="<<21,21,100,100>>"'),
    Job("convolution 5×5", matrix(5)),
    Job("convolution 7×7", matrix(7)),
    Job("LUT, trilinear", "cllut location=tests/examples/warm.cube interpolation=trilinear"),
    Job("non-local means, 21", "clnlmeans patch-size=21"),
    Job("transform, lanczos", "cltransform scale-x=0.5 method=lanczos"),
    Job("slide", f"{XFADE} transition=slideleft", more="{frames} ! e.sink_1"),
]
# Colour is weighted by alpha, which makes the largest kernels of all.
WEIGHTED = ("deinterlace", "deinterlace, yadif", "blur", "blur, box", "blur, mask", "edge",
            "convolution 7×7", "morphology", "non-local means", "non-local means, 21", "remap",
            "transform", "unsharp", "deshake", "cross-fade")
SETTINGS += [with_alpha(job) for job in DEFAULTS + SETTINGS if job.name in WEIGHTED]
SETTINGS += [Job("scale, RGBA", "clconvert", "format=RGBA", f"format=RGBA,{SMALLER}")]

JOBS = DEFAULTS + [replace(job, is_default=False) for job in SETTINGS]
