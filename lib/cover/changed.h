/* Narrowing the coverage of a file to the lines that a diff changes. */
#ifndef COVER_CHANGED_H
#define COVER_CHANGED_H

#include "cover/patch.h"
#include "coverage/file_coverage.h"

/* Keep the records that start on those lines, and sum them up anew. Returns whether any is left. */
bool keep_changed(struct file_coverage *file, const struct patched_file *changes);

#endif
