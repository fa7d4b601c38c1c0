/* Universal files, which hold a Mach-O file or an archive for each architecture. */
#ifndef OBJECT_FAT_H
#define OBJECT_FAT_H

#include "object/object.h"

bool fat_has_magic(struct bytes file);

/* Narrow the object to the slice for its `arch`, or to the only one if that is null. */
int fat_choose_slice(struct object *object);

#endif
