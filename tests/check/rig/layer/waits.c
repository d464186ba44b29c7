/* The calls by which the host learns that work has ended, as they behave on a lost device.
 *
 * The real work always ends first: a caller that is told of a failure may free its memory. */
#include "layer.h"

typedef void (*EventCallback) (cl_event event, cl_int status, void *user_data);

typedef struct {
  EventCallback callback;
  void *user_data;
} Listener;

static cl_icd_dispatch next;

static cl_int
finish (cl_command_queue queue)
{
  cl_int fault = rig_enter_call ("clFinish");

  /* A lost device runs nothing, but rusticl 22.3's clFinish would leave flushed work running. */
  if (rig_device_loss ())
    next.clEnqueueMarkerWithWaitList (queue, 0, NULL, NULL);

  cl_int status = next.clFinish (queue);
  rig_increment (RIG_CL_FINISHES);
  return fault ? fault : status;
}

static cl_int
wait_for_events (cl_uint n_events, const cl_event *events)
{
  cl_int fault = rig_enter_call ("clWaitForEvents");
  cl_int status = next.clWaitForEvents (n_events, events);

  rig_increment (RIG_CL_WAITS);
  if (rig_device_loss ())
    return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  return fault ? fault : status;
}

static cl_int
get_event_info (cl_event event, INFO_PARAMS)
{
  cl_int fault = rig_enter_call ("clGetEventInfo");

  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && rig_device_loss ()) {
    next.clWaitForEvents (1, &event);
    return ANSWER (cl_int, rig_device_loss ());
  }
  return fault ? fault : next.clGetEventInfo (event, INFO_ARGS);
}

static void
notify_listener (cl_event event, cl_int status, void *data)
{
  g_autofree Listener *listener = data;
  cl_int loss = rig_device_loss ();

  listener->callback (event, loss ? loss : status, listener->user_data);
}

static cl_int
set_event_callback (cl_event event, cl_int when, EventCallback callback, void *user_data)
{
  cl_int status = rig_enter_call ("clSetEventCallback");
  if (status != CL_SUCCESS)
    return status;

  Listener *listener = g_memdup2 (&(Listener){ callback, user_data }, sizeof (Listener));
  status = next.clSetEventCallback (event, when, notify_listener, listener);
  if (status != CL_SUCCESS)
    g_free (listener);
  return status;
}

void
rig_install_waits (cl_icd_dispatch *table)
{
  next = *table;
  table->clFinish = finish;
  table->clWaitForEvents = wait_for_events;
  table->clGetEventInfo = get_event_info;
  table->clSetEventCallback = set_event_callback;
}
