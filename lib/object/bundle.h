/* The .dSYM directories in which macOS keeps debug information. */
#ifndef OBJECT_BUNDLE_H
#define OBJECT_BUNDLE_H

#include "base/buffer.h"
#include "base/report.h"

/* Append the path of the one file of DWARF in a bundle, or `path` itself if it is no directory. */
int put_program_path(struct buffer *out, const char *path, struct report *report);

#endif
