/* Mach-O programs, libraries, objects and dSYM files, of either width and byte order. */
#ifndef OBJECT_MACHO_H
#define OBJECT_MACHO_H

#include "object/object.h"

extern const struct object_kind macho_kind;

/* The name that lipo gives to a CPU type and subtype. */
struct excerpt macho_arch(uint32_t type, uint32_t subtype);

#endif
