/* The plugin's elements, each as a piece of a launch line that does some work. */
#pragma once

#include "filter.h"

typedef struct {
  const char *name;
  /* Starts with the element, which is named "e", and ends with where its output is. */
  const char *fragment;
  gboolean is_source;
} Subject;

/* Every element of the plugin that works on frames, or those that the regular expression in
 * $GST_CL_TEST_ELEMENTS matches. One that this file does not know runs with its defaults. */
int count_subjects (void);
Subject get_subject (int index);

/* Whether its templates have @format; and one that they have. */
gboolean subject_takes (Subject subject, GstVideoFormat format);
GstVideoFormat subject_format (Subject subject);

/* Does what a launch line cannot for the element "e", and returns @pipeline. */
Pipeline *subject_ready (Pipeline *pipeline);
