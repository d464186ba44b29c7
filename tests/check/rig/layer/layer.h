/* What the parts of the OpenCL layer share.
 *
 * Each part is a small layer itself: its install function keeps a copy of the dispatch table, to
 * call the parts beneath it, and then puts its own functions into the table. */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>

#include "rig-private.h"

void rig_install_serial (cl_icd_dispatch *table);
void rig_install_disguises (cl_icd_dispatch *table);
void rig_install_extensions (cl_icd_dispatch *table);
void rig_install_imports (cl_icd_dispatch *table);
void rig_install_uses (cl_icd_dispatch *table);
void rig_install_dma_buf (cl_icd_dispatch *table);
void rig_install_mali (cl_icd_dispatch *table);
void rig_install_wrong_pixels (cl_icd_dispatch *table);
void rig_install_va_sharing (cl_icd_dispatch *table);
void rig_install_calls (cl_icd_dispatch *table);
void rig_install_waits (cl_icd_dispatch *table);
void rig_install_overlaps (cl_icd_dispatch *table);
void rig_install_references (cl_icd_dispatch *table);

/* Starts counting the references to a new object. NULL is ignored. */
void rig_track (RigKind kind, void *object);

/* Offers an extension's function while one of @modes is set. */
void rig_offer_function (RigModes modes, const char *name, void *function);

/* The application has released its last reference to the object. */
void rig_forget_import (cl_mem mem);
void rig_forget_kernel (cl_kernel kernel);

/* Whether a command other than a kernel may use these memory objects now. */
cl_int rig_check_transfer (cl_mem mem, cl_mem other);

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

/* Unwraps a list of calls.def. */
#define LIST(...) __VA_ARGS__

typedef void (*ContextCallback) (const char *message, const void *info, size_t size, void *data);
typedef void (*ProgramCallback) (cl_program program, void *data);

/* Reports @status the way that functions which return an object do, and returns NULL. */
void *rig_refuse (cl_int status, cl_int *error);
