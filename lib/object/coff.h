/* PE programs and DLLs, and COFF objects, including those made with /bigobj. */
#ifndef OBJECT_COFF_H
#define OBJECT_COFF_H

#include "object/object.h"

extern const struct object_kind coff_kind;

#endif
