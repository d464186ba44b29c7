/* Records and submits the Vulkan commands that turn frames of one format and size.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "transposer.h"

#include "imagepool.h"

#include "transpose-r8.h"
#include "transpose-rg8.h"
#include "transpose-rgba8.h"

#define MAX_PLANES 3
#define FRAMES_IN_FLIGHT 4
#define TILE 32 /* as in transpose.comp */

/* Calls a Vulkan function. If it fails, sets `error` and is FALSE. */
#define VK_TRY(function, ...) \
  (gst_vulkan_error_to_g_error (function (__VA_ARGS__), error, #function) >= 0)

/* The push constants of transpose.comp. */
typedef struct {
  gint32 size[2], origin[2], step[2];
  VkBool32 is_bgra;
} PlaneConstants;

typedef struct {
  VkPipelineStageFlags stage;
  VkAccessFlags access;
  VkImageLayout layout;
} ImageUse;

static const ImageUse shader_read = { VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
  VK_ACCESS_SHADER_READ_BIT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL };
static const ImageUse shader_write = { VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
  VK_ACCESS_SHADER_WRITE_BIT, VK_IMAGE_LAYOUT_GENERAL };
static const ImageUse copy_read = { VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL };
static const ImageUse copy_write = { VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
  VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL };

/* The way of one plane: in, source, the shader, target, out. The source is `in` itself and the
 * target `out` itself, unless their format needs a stand-in, with a copy between the two. */
typedef struct {
  GstVulkanImageMemory *in, *source, *target, *out;
} Route;

/* What one frame needs until the device has finished it. */
typedef struct {
  VkCommandBuffer commands;
  VkDescriptorSet descriptors[MAX_PLANES];
  VkFence fence;
  gboolean submitted;
  GPtrArray *held; /* images and views */
} Slot;

struct _GstTransposer {
  GstVulkanQueue *queue;
  VkDevice device;
  GstVideoInfo in, out;
  guint n_planes;

  VkDescriptorSetLayout set_layout;
  VkPipelineLayout pipeline_layout;
  VkPipeline pipelines[MAX_PLANES];
  VkDescriptorPool descriptor_pool;
  VkCommandPool command_pool;
  GstMemory *source_stand_ins[MAX_PLANES], *target_stand_ins[MAX_PLANES];

  Slot slots[FRAMES_IN_FLIGHT];
  guint next_slot;
};

static gboolean
create_layouts (GstTransposer *self, GError **error)
{
  const VkDescriptorSetLayoutBinding bindings[] = {
    { 0, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT },
    { 1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT },
  };
  const VkDescriptorSetLayoutCreateInfo set = {
    .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
    .bindingCount = G_N_ELEMENTS (bindings),
    .pBindings = bindings,
  };
  const VkPushConstantRange constants = { VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof (PlaneConstants) };
  const VkPipelineLayoutCreateInfo pipeline = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
    .setLayoutCount = 1,
    .pSetLayouts = &self->set_layout,
    .pushConstantRangeCount = 1,
    .pPushConstantRanges = &constants,
  };

  return VK_TRY (vkCreateDescriptorSetLayout, self->device, &set, NULL, &self->set_layout) &&
      VK_TRY (vkCreatePipelineLayout, self->device, &pipeline, NULL, &self->pipeline_layout);
}

static gboolean
create_pipeline (GstTransposer *self, guint plane, GError **error)
{
  static const struct {
    const uint32_t *words;
    gsize size;
  } by_texel_size[] = {
    [1] = { transpose_r8, sizeof transpose_r8 },
    [2] = { transpose_rg8, sizeof transpose_rg8 },
    [4] = { transpose_rgba8, sizeof transpose_rgba8 },
  };
  gint texel_size = GST_VIDEO_INFO_COMP_PSTRIDE (&self->in, plane);
  const VkShaderModuleCreateInfo shader = {
    .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
    .codeSize = by_texel_size[texel_size].size,
    .pCode = by_texel_size[texel_size].words,
  };
  VkComputePipelineCreateInfo pipeline = {
    .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
    .stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
    .stage.stage = VK_SHADER_STAGE_COMPUTE_BIT,
    .stage.pName = "main",
    .layout = self->pipeline_layout,
  };

  if (!VK_TRY (vkCreateShaderModule, self->device, &shader, NULL, &pipeline.stage.module))
    return FALSE;

  gboolean created = VK_TRY (vkCreateComputePipelines, self->device, VK_NULL_HANDLE, 1, &pipeline,
      NULL, &self->pipelines[plane]);
  vkDestroyShaderModule (self->device, pipeline.stage.module, NULL);
  return created;
}

static gboolean
create_pools (GstTransposer *self, GError **error)
{
  const VkDescriptorPoolSize sizes[] = {
    { VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, FRAMES_IN_FLIGHT * MAX_PLANES },
    { VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, FRAMES_IN_FLIGHT * MAX_PLANES },
  };
  const VkDescriptorPoolCreateInfo descriptors = {
    .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
    .maxSets = FRAMES_IN_FLIGHT * MAX_PLANES,
    .poolSizeCount = G_N_ELEMENTS (sizes),
    .pPoolSizes = sizes,
  };
  const VkCommandPoolCreateInfo commands = {
    .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
    .queueFamilyIndex = self->queue->family,
  };

  return VK_TRY (
             vkCreateDescriptorPool, self->device, &descriptors, NULL, &self->descriptor_pool) &&
      VK_TRY (vkCreateCommandPool, self->device, &commands, NULL, &self->command_pool);
}

static gboolean
create_slot (GstTransposer *self, Slot *slot, GError **error)
{
  const VkCommandBufferAllocateInfo commands = {
    .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
    .commandPool = self->command_pool,
    .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
    .commandBufferCount = 1,
  };
  const VkDescriptorSetLayout layouts[MAX_PLANES] = { self->set_layout, self->set_layout,
    self->set_layout };
  const VkDescriptorSetAllocateInfo descriptors = {
    .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
    .descriptorPool = self->descriptor_pool,
    .descriptorSetCount = self->n_planes,
    .pSetLayouts = layouts,
  };
  const VkFenceCreateInfo fence = { .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO };

  return VK_TRY (vkAllocateCommandBuffers, self->device, &commands, &slot->commands) &&
      VK_TRY (vkAllocateDescriptorSets, self->device, &descriptors, slot->descriptors) &&
      VK_TRY (vkCreateFence, self->device, &fence, NULL, &slot->fence);
}

GstTransposer *
gst_transposer_new (
    GstVulkanQueue *queue, const GstVideoInfo *in, const GstVideoInfo *out, GError **error)
{
  g_autoptr (GstTransposer) self = g_new0 (GstTransposer, 1);

  self->queue = gst_object_ref (queue);
  self->device = queue->device->device;
  self->in = *in;
  self->out = *out;
  self->n_planes = GST_VIDEO_INFO_N_PLANES (in);
  for (guint i = 0; i < FRAMES_IN_FLIGHT; i++)
    self->slots[i].held = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_mini_object_unref);

  if (!create_layouts (self, error) || !create_pools (self, error))
    return NULL;
  for (guint plane = 0; plane < self->n_planes; plane++) {
    if (!create_pipeline (self, plane, error))
      return NULL;
  }
  for (guint i = 0; i < FRAMES_IN_FLIGHT; i++) {
    if (!create_slot (self, &self->slots[i], error))
      return NULL;
  }
  return g_steal_pointer (&self);
}

static gboolean
reclaim_slot (GstTransposer *self, Slot *slot, GError **error)
{
  if (slot->submitted &&
      !(VK_TRY (vkWaitForFences, self->device, 1, &slot->fence, VK_TRUE, G_MAXUINT64) &&
          VK_TRY (vkResetFences, self->device, 1, &slot->fence)))
    return FALSE;

  slot->submitted = FALSE;
  g_ptr_array_set_size (slot->held, 0);
  return TRUE;
}

gboolean
gst_transposer_finish (GstTransposer *self, GError **error)
{
  for (guint i = 0; i < FRAMES_IN_FLIGHT; i++) {
    if (!reclaim_slot (self, &self->slots[i], error))
      return FALSE;
  }
  return TRUE;
}

void
gst_transposer_free (GstTransposer *self)
{
  /* This fails if the device is lost, and then nothing is running either. */
  gst_transposer_finish (self, NULL);

  vkDestroyCommandPool (self->device, self->command_pool, NULL);
  vkDestroyDescriptorPool (self->device, self->descriptor_pool, NULL);
  for (guint i = 0; i < FRAMES_IN_FLIGHT; i++) {
    vkDestroyFence (self->device, self->slots[i].fence, NULL);
    g_ptr_array_unref (self->slots[i].held);
  }
  for (guint plane = 0; plane < MAX_PLANES; plane++) {
    vkDestroyPipeline (self->device, self->pipelines[plane], NULL);
    g_clear_pointer (&self->source_stand_ins[plane], gst_memory_unref);
    g_clear_pointer (&self->target_stand_ins[plane], gst_memory_unref);
  }
  vkDestroyPipelineLayout (self->device, self->pipeline_layout, NULL);
  vkDestroyDescriptorSetLayout (self->device, self->set_layout, NULL);
  gst_object_unref (self->queue);
  g_free (self);
}

static VkExtent3D
plane_extent (const GstVideoInfo *info, guint plane)
{
  return (VkExtent3D){ GST_VIDEO_INFO_COMP_WIDTH (info, plane),
    GST_VIDEO_INFO_COMP_HEIGHT (info, plane), 1 };
}

static gboolean
is_srgb (VkFormat format)
{
  return format == VK_FORMAT_R8G8B8A8_SRGB || format == VK_FORMAT_B8G8R8A8_SRGB;
}

static VkFormat
storage_format_of (VkFormat format)
{
  return is_srgb (format) || format == VK_FORMAT_B8G8R8A8_UNORM ? VK_FORMAT_R8G8B8A8_UNORM : format;
}

/* Why @plane of @inbuf cannot be read, or NULL. */
static const gchar *
input_fault (GstTransposer *self, GstBuffer *inbuf, guint plane)
{
  if (gst_buffer_n_memory (inbuf) != self->n_planes ||
      !gst_is_vulkan_image_memory (gst_buffer_peek_memory (inbuf, plane)))
    return "is not a Vulkan image of its own";

  const GstVulkanImageMemory *image =
      (GstVulkanImageMemory *) gst_buffer_peek_memory (inbuf, plane);
  const GstVulkanQueue *owner = image->barrier.parent.queue;
  VkExtent3D needed = plane_extent (&self->in, plane);
  VkFormat format = image->create_info.format;

  if (image->device != self->queue->device || (owner && owner->family != self->queue->family))
    return "belongs to another Vulkan device or queue family";
  if (image->create_info.extent.width < needed.width ||
      image->create_info.extent.height < needed.height)
    return "is smaller than the caps say";
  if (storage_format_of (format) != gst_storage_image_format (&self->in, plane))
    return "has another format than the caps say";
  if (!(image->usage &
          (is_srgb (format) ? VK_IMAGE_USAGE_TRANSFER_SRC_BIT : VK_IMAGE_USAGE_SAMPLED_BIT)))
    return "was created without the usage that reading it needs";
  return NULL;
}

static GstVulkanImageMemory *
get_stand_in (GstTransposer *self, GstMemory **stand_ins, const GstVideoInfo *info, guint plane)
{
  if (!stand_ins[plane])
    stand_ins[plane] = gst_storage_image_new (self->queue->device, info, plane);
  return (GstVulkanImageMemory *) stand_ins[plane];
}

static gboolean
plan_route (GstTransposer *self, GstBuffer *inbuf, GstBuffer *outbuf, guint plane, Route *route,
    GError **error)
{
  const gchar *fault = input_fault (self, inbuf, plane);

  if (fault) {
    g_set_error (
        error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, "Plane %u of the input %s", plane, fault);
    return FALSE;
  }

  route->in = route->source = (GstVulkanImageMemory *) gst_buffer_peek_memory (inbuf, plane);
  route->out = route->target = (GstVulkanImageMemory *) gst_buffer_peek_memory (outbuf, plane);
  /* Sampling an sRGB image would change its values. */
  if (is_srgb (route->in->create_info.format))
    route->source = get_stand_in (self, self->source_stand_ins, &self->in, plane);
  if (!(route->out->usage & VK_IMAGE_USAGE_STORAGE_BIT))
    route->target = get_stand_in (self, self->target_stand_ins, &self->out, plane);

  if (!route->source || !route->target) {
    g_set_error_literal (
        error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT, "Cannot allocate an image");
    return FALSE;
  }
  return TRUE;
}

static gboolean
bind_image (GstTransposer *self, Slot *slot, guint plane, GstVulkanImageMemory *image,
    gboolean is_target, GError **error)
{
  GstVulkanImageView *view = gst_vulkan_get_or_create_image_view (image);

  if (!view) {
    g_set_error_literal (
        error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT, "Cannot create an image view");
    return FALSE;
  }
  g_ptr_array_add (slot->held, view);

  const VkDescriptorImageInfo info = {
    .imageView = view->view,
    .imageLayout = is_target ? shader_write.layout : shader_read.layout,
  };
  const VkWriteDescriptorSet write = {
    .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
    .dstSet = slot->descriptors[plane],
    .dstBinding = is_target ? 1 : 0,
    .descriptorCount = 1,
    .descriptorType =
        is_target ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    .pImageInfo = &info,
  };
  vkUpdateDescriptorSets (self->device, 1, &write, 0, NULL);
  return TRUE;
}

/* Barriers are gathered, because each command that carries them drains the device. */
typedef struct {
  VkImageMemoryBarrier images[2 * MAX_PLANES];
  guint count;
  VkPipelineStageFlags before, after;
} Barriers;

static void
add_barrier (Barriers *barriers, GstVulkanImageMemory *image, ImageUse use)
{
  GstVulkanBarrierImageInfo *state = &image->barrier;
  /* From GStreamer 1.24 the state has 64 bits, and may name what this kind of barrier cannot. */
  guint64 stages = state->parent.pipeline_stages, access = state->parent.access_flags;
  gboolean fits = stages != 0 && stages <= G_MAXUINT32 && access <= G_MAXUINT32;

  barriers->images[barriers->count++] = (VkImageMemoryBarrier){
    .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
    .srcAccessMask = fits ? access : VK_ACCESS_MEMORY_WRITE_BIT,
    .dstAccessMask = use.access,
    .oldLayout = state->image_layout,
    .newLayout = use.layout,
    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
    .image = image->image,
    .subresourceRange = state->subresource_range,
  };
  barriers->before |= fits ? stages : VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  barriers->after |= use.stage;

  state->parent.pipeline_stages = use.stage;
  state->parent.access_flags = use.access;
  state->image_layout = use.layout;
}

static void
record_barriers (VkCommandBuffer commands, const Barriers *barriers)
{
  vkCmdPipelineBarrier (commands, barriers->before, barriers->after, 0, 0, NULL, 0, NULL,
      barriers->count, barriers->images);
}

static void
record_copy (VkCommandBuffer commands, GstVulkanImageMemory *from, GstVulkanImageMemory *to,
    VkExtent3D extent)
{
  const VkImageSubresourceLayers layer = { VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1 };
  const VkImageCopy region = { .srcSubresource = layer, .dstSubresource = layer, .extent = extent };
  Barriers barriers = { 0 };

  if (from == to)
    return;

  add_barrier (&barriers, from, copy_read);
  add_barrier (&barriers, to, copy_write);
  record_barriers (commands, &barriers);
  vkCmdCopyImage (
      commands, from->image, copy_read.layout, to->image, copy_write.layout, 1, &region);
}

static void
record_dispatch (GstTransposer *self, Slot *slot, GstTurn turn, guint plane, const Route *route)
{
  VkExtent3D in = plane_extent (&self->in, plane);
  const PlaneConstants constants = {
    .size = { in.height, in.width },
    .origin = { turn.flip_x ? in.width - 1 : 0, turn.flip_y ? in.height - 1 : 0 },
    .step = { turn.flip_x ? -1 : 1, turn.flip_y ? -1 : 1 },
    .is_bgra = route->source->create_info.format == VK_FORMAT_B8G8R8A8_UNORM,
  };

  vkCmdBindPipeline (slot->commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->pipelines[plane]);
  vkCmdBindDescriptorSets (slot->commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->pipeline_layout, 0,
      1, &slot->descriptors[plane], 0, NULL);
  vkCmdPushConstants (slot->commands, self->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
      sizeof constants, &constants);
  vkCmdDispatch (slot->commands, (in.height + TILE - 1) / TILE, (in.width + TILE - 1) / TILE, 1);
}

static gboolean
record_frame (GstTransposer *self, Slot *slot, GstTurn turn, const Route *routes, GError **error)
{
  const VkCommandBufferBeginInfo begin = {
    .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
    .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
  };
  const guint n_planes = self->n_planes;
  Barriers barriers = { 0 };

  if (!VK_TRY (vkBeginCommandBuffer, slot->commands, &begin))
    return FALSE;

  for (guint i = 0; i < n_planes; i++) {
    record_copy (slot->commands, routes[i].in, routes[i].source, plane_extent (&self->in, i));
    add_barrier (&barriers, routes[i].source, shader_read);
    add_barrier (&barriers, routes[i].target, shader_write);
  }
  record_barriers (slot->commands, &barriers);
  /* Nothing stands between the planes, so they run together. */
  for (guint i = 0; i < n_planes; i++)
    record_dispatch (self, slot, turn, i, &routes[i]);
  for (guint i = 0; i < n_planes; i++)
    record_copy (slot->commands, routes[i].target, routes[i].out, plane_extent (&self->out, i));

  return VK_TRY (vkEndCommandBuffer, slot->commands);
}

gboolean
gst_transposer_submit (
    GstTransposer *self, GstTurn turn, GstBuffer *inbuf, GstBuffer *outbuf, GError **error)
{
  Slot *slot = &self->slots[self->next_slot++ % FRAMES_IN_FLIGHT];
  const VkSubmitInfo submit = {
    .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
    .commandBufferCount = 1,
    .pCommandBuffers = &slot->commands,
  };
  Route routes[MAX_PLANES];

  if (!reclaim_slot (self, slot, error))
    return FALSE;

  for (guint i = 0; i < self->n_planes; i++) {
    if (!plan_route (self, inbuf, outbuf, i, &routes[i], error) ||
        !bind_image (self, slot, i, routes[i].source, FALSE, error) ||
        !bind_image (self, slot, i, routes[i].target, TRUE, error))
      return FALSE;
    /* Not the buffers, which their pools may hand out again at once: barriers order that use. */
    g_ptr_array_add (slot->held, gst_memory_ref (GST_MEMORY_CAST (routes[i].in)));
    g_ptr_array_add (slot->held, gst_memory_ref (GST_MEMORY_CAST (routes[i].out)));
  }

  /* Branches of a tee share the input's state, so they must submit in the order they record. */
  gst_vulkan_queue_submit_lock (self->queue);
  slot->submitted = record_frame (self, slot, turn, routes, error) &&
      VK_TRY (vkQueueSubmit, self->queue->queue, 1, &submit, slot->fence);
  gst_vulkan_queue_submit_unlock (self->queue);
  return slot->submitted;
}
