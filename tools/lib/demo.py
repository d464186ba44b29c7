"""Puts a logo on a video, spins it with a user's kernel, turns it clockwise and writes an MP4."""

import argparse
import os
import sys
import time
from pathlib import Path
from typing import Any

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstPbutils", "1.0")
from gi.repository import GLib, Gst, GstPbutils

ROOT = Path(__file__).resolve().parents[2]
BUILD_DIR = ROOT / os.environ.get("BUILD_DIR", "build")

JOB = """
    cloverlay name=o overlay_0::xpos=40 overlay_0::ypos=40
    ! clprogram name=effect ! cltranspose name=last dir=clock ! queue
    ! x264enc speed-preset=veryfast pass=qual quantizer=21 bitrate=20000 ! mp4mux name=mux
    ! filesink name=output
"""
MADE_LOGO = """
    videotestsrc num-buffers=1 pattern=pinwheel foreground-color=0xe0ff8000 background-color=0
    ! video/x-raw,format=RGBA,width=200,height=200 ! o.overlay_0
"""
LOGO_FILE = "filesrc name=logo ! decodebin ! o.overlay_0"
# The queue has no limit, since sound piles up while the video encoder looks ahead.
SOUND = """
    input. ! audioconvert ! audioresample
    ! queue max-size-buffers=0 max-size-bytes=0 max-size-time=0 ! avenc_aac ! mux.
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tools/demo", description=__doc__)
    add = parser.add_argument
    add("video", nargs="?", type=Path, help="a video file (default: a test picture)")
    add("--logo", type=Path, metavar="PICTURE", help="default: a pinwheel")
    add("--output", "-o", type=Path, metavar="FILE", help="default: demo.mp4 in the build folder")
    add("--frames", type=int, default=120, metavar="N", help="length of the test picture")
    arguments = parser.parse_args()

    arguments.output = arguments.output or BUILD_DIR / "demo.mp4"
    if arguments.frames < 1:
        parser.error("--frames must be 1 or more")
    for file in [given for given in (arguments.video, arguments.logo) if given]:
        if not file.is_file():
            parser.error(f"there is no file {file}")
        if arguments.output.exists() and arguments.output.samefile(file):
            parser.error(f"the output would overwrite {file}; name another with --output")
    return arguments


def made_video(frames: int) -> str:
    return f"""
        videotestsrc num-buffers={frames}
        ! video/x-raw,format=I420,width=1280,height=720,framerate=30/1 ! o.sink
    """


def video_file(video: Path) -> str:
    found = GstPbutils.Discoverer.new(30 * Gst.SECOND).discover_uri(video.resolve().as_uri())
    if not found.get_video_streams():
        sys.exit(f"{video} holds no video.")
    stream = found.get_video_streams()[0]
    width, height = stream.get_width(), stream.get_height()
    # What players expect of H.264 in MP4: progressive 4:2:0, at one even size throughout.
    return f"""
        uridecodebin name=input ! videoconvert ! deinterlace
        ! videocrop right={width % 2} bottom={height % 2} ! videoconvertscale
        ! video/x-raw,format=I420,width={width & ~1},height={height & ~1} ! queue ! o.sink
        {SOUND if found.get_audio_streams() else ""}
    """


def make_pipeline(arguments: argparse.Namespace) -> Any:
    video = video_file(arguments.video) if arguments.video else made_video(arguments.frames)
    logo = LOGO_FILE if arguments.logo else MADE_LOGO
    pipeline = Gst.parse_launch_full(f"{JOB} {video} {logo}", None, Gst.ParseFlags.FATAL_ERRORS)

    # Set as properties, file names need no quoting.
    pipeline.get_by_name("effect").props.location = str(ROOT / "tests/examples/kernels/rotate.cl")
    pipeline.get_by_name("output").props.location = str(arguments.output)
    if arguments.video:
        pipeline.get_by_name("input").props.uri = arguments.video.resolve().as_uri()
    if arguments.logo:
        pipeline.get_by_name("logo").props.location = str(arguments.logo)
    return pipeline


def show_progress(element: Any) -> None:
    text = f"{element.props.stats.get_value('frames')} frames"
    has_position, position = element.query_position(Gst.Format.TIME)
    has_duration, duration = element.query_duration(Gst.Format.TIME)
    if has_position and has_duration and duration > 0:
        text += f", {min(position / duration, 1):.0%}"
    print(text, end="\r" if sys.stdout.isatty() else "\n", flush=True)


def play(pipeline: Any) -> None:
    """Runs to the end, and reports. The clock starts at the first frame, after the builds."""
    last = pipeline.get_by_name("last")
    start = time.monotonic()

    def on_first_frame(pad: Any, probe: Any) -> Any:
        nonlocal start
        start = time.monotonic()
        return Gst.PadProbeReturn.REMOVE

    last.get_static_pad("src").add_probe(Gst.PadProbeType.BUFFER, on_first_frame)
    pipeline.set_state(Gst.State.PLAYING)
    interval = Gst.SECOND // 4 if sys.stdout.isatty() else 2 * Gst.SECOND
    endings = Gst.MessageType.EOS | Gst.MessageType.ERROR
    while not (message := pipeline.get_bus().timed_pop_filtered(interval, endings)):
        show_progress(last)
    if message.type == Gst.MessageType.ERROR:
        raise message.parse_error()[0]

    seconds = time.monotonic() - start
    frames = last.props.stats.get_value("frames")
    print(f"Device: {last.props.stats.get_value('device')}".ljust(24))
    print(f"Speed:  {frames / seconds:.1f} frames/s, {frames} frames, encoding on the CPU included")


def main() -> None:
    arguments = parse_arguments()
    os.environ["GST_PLUGIN_PATH"] = str(BUILD_DIR / "gst/elements")
    Gst.init(None)

    pipeline = make_pipeline(arguments)
    try:
        play(pipeline)
    finally:
        pipeline.set_state(Gst.State.NULL)
    print(f"Wrote:  {arguments.output}")


if __name__ == "__main__":
    try:
        main()
    except GLib.Error as error:
        sys.exit(f"Error: {error.message}")
    except KeyboardInterrupt:
        sys.exit("Stopped; the output is not complete.")
