/* What the parts of the OpenCL layer share.
 *
 * Each part is a small layer itself: its install function keeps a copy of the dispatch table, to
 * call the parts beneath it, and then puts its own functions into the table. */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>

#include "rig-private.h"

void rig_install_disguises (cl_icd_dispatch *table);
void rig_install_calls (cl_icd_dispatch *table);
void rig_install_waits (cl_icd_dispatch *table);
void rig_install_references (cl_icd_dispatch *table);

/* Starts counting the references to a new object. NULL is ignored. */
void rig_track (RigKind kind, void *object);

/* The parameters that every clGet*Info function ends in, and the ways to answer one. */
#define INFO_PARAMS cl_uint name, size_t capacity, void *value, size_t *size_ret
#define INFO_ARGS name, capacity, value, size_ret
#define ANSWER_BYTES(data, size) rig_answer (data, size, capacity, value, size_ret)
#define ANSWER(type, answer) ANSWER_BYTES (&(type){ answer }, sizeof (type))
#define ANSWER_STRING(text) ANSWER_BYTES (text, strlen (text) + 1)

cl_int rig_answer (const void *data, size_t size, size_t capacity, void *value, size_t *size_ret);

/* The parameters that every clEnqueue* function has. */
#define EVENT_PARAMS cl_uint n_waits, const cl_event *waits, cl_event *event
#define EVENT_ARGS n_waits, waits, event

/* Reports @status the way that functions which return an object do, and returns NULL. */
void *rig_refuse (cl_int status, cl_int *error);
