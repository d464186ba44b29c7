/* Turns the picture about its centre, a little more with each frame. */

constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void
rotate_image (write_only image2d_t dst, read_only image2d_t src, unsigned int index)
{
  int2 here = (int2) (get_global_id (0), get_global_id (1));
  float2 src_half = 0.5f * convert_float2 (get_image_dim (src));
  float2 arm = convert_float2 (here) + 0.5f - 0.5f * convert_float2 (get_image_dim (dst));
  float cosine, sine = sincos (index / 100.0f, &cosine);
  float2 turned = (float2) (cosine * arm.x - sine * arm.y, sine * arm.x + cosine * arm.y);

  if (any (fabs (turned) > src_half))
    write_imagef (dst, here, 0.5f);
  else
    write_imagef (dst, here, read_imagef (src, smooth, turned + src_half));
}

#ifdef FOR_FFMPEG
/* FFmpeg's program_opencl takes only this order of arguments. */
kernel void
rotate_for_ffmpeg (write_only image2d_t dst, unsigned int index, read_only image2d_t src)
{
  rotate_image (dst, src, index);
}
#endif
