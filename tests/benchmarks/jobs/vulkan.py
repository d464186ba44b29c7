"""A quarter turn in Vulkan."""

from benchmark import Expect, FFmpeg, Floor, Gst, Job, Size, Video, resident, row


@row("gpu")
def vulkan_transpose(size: Size) -> Job:
    """Transpose NV12 in Vulkan, resident."""
    video = Video("NV12", size)
    ours = f"{resident(video, 'memory:VulkanImage')} ! vulkantranspose dir=clock"
    return Job(
        # These images cannot be mapped. At most four frames are unfinished when a window ends.
        Gst("vulkantranspose", ours, map="none"),
        Expect(FFmpeg("transpose", "transpose=clock", [video]), video.turned()),
        [FFmpeg("transpose_vulkan", "transpose_vulkan=clock", [video], "vulkan")],
        Floor(2 * video.bytes),
        must=1,
        aim=2,
        checked=Gst("vulkantranspose", f"{ours} ! vulkandownload ! {video.turned().caps()}"),
    )
