"""One line for each element in docs/elements.md. tests/docs/pipelines.py runs them there."""

LOGO = "filesrc location=logo.png ! pngdec"
CARD = "videotestsrc"
MAP = f"{CARD} pattern=gradient ! video/x-raw,format=GRAY16_LE"


def through(elements: str, more: str = "") -> str:
    end = f" \\\n  {more}" if more else ""
    return f"gst-launch-1.0 {CARD} ! {elements} ! videoconvert ! autovideosink{end}"


EXAMPLES = {
    "clbalance": through("clbalance saturation=1.4"),
    "clblur": through("clblur sigma=4"),
    "clchromakey": through("clchromakey ! clcompositor"),
    "clcolorkey": through("clcolorkey ! clcompositor"),
    "clcompositor": through("clcompositor name=c sink_1::xpos=320", f"{CARD} pattern=ball ! c."),
    "clconvert": through("clconvert ! video/x-raw,format=RGBA,height=120"),
    "clconvolution": through("clconvolution matrix='<0,-1,0,-1,5,-1,0,-1,0>'"),
    "cldeinterlace": through("cldeinterlace mode=interlaced"),
    "cldeshake": through("cldeshake"),
    "cldownload": through("clblur ! cldownload"),
    "cledge": through("cledge"),
    "clhdrparse": "gst-launch-1.0 filesrc location=hdr.mkv ! matroskademux ! h265parse ! clhdrparse"
    " \\\n  ! decodebin ! cltonemap ! videoconvert ! autovideosink",
    "cllut": through("cllut location=tests/examples/warm.cube"),
    "clmorphology": through("clmorphology"),
    "clnlmeans": through("clnlmeans strength=5"),
    "cloverlay": through("cloverlay name=o overlay_0::xpos=20", f"{LOGO} ! o.overlay_0"),
    "cloverlaycompositor": through("textoverlay text=Hello ! cloverlaycompositor"),
    "clpad": through("clpad top=40 bottom=40"),
    "clprogram": through("clprogram location=tests/examples/kernels/rotate.cl"),
    "clprogrammixer": through(
        "clprogrammixer name=m location=tests/examples/kernels/displace.cl"
        " \\\n  sampling=rgb params=p,depth=0.05",
        f"{CARD} pattern=ball ! m.input_0",
    ),
    "clprogramsrc": "gst-launch-1.0 clprogramsrc num-buffers=50"
    " location=tests/examples/kernels/landscape.cl \\\n  ! videoconvert ! autovideosink",
    "clremap": through("clremap name=r fraction-bits=8", f"{MAP} ! r.xmap {MAP} ! r.ymap"),
    "cltonemap": "gst-launch-1.0 filesrc location=hdr.mkv ! decodebin ! cltonemap"
    " ! videoconvert ! autovideosink",
    "cltransform": through("cltransform angle=0.2"),
    "cltranspose": through("cltranspose dir=clock"),
    "clunsharp": through("clunsharp luma-amount=1.5"),
    "clupload": through("clupload ! clblur"),
    "clxfade": through("clxfade name=x offset=100000000", f"{CARD} pattern=ball ! x.sink_1"),
}
