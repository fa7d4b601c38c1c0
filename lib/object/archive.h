/* Static libraries, in the GNU, BSD and Windows forms. One has members, but no sections. */
#ifndef OBJECT_ARCHIVE_H
#define OBJECT_ARCHIVE_H

#include "object/object.h"

bool archive_has_magic(struct bytes file);

/* `read` is given each member, as an object whose `image` is set. */
typedef int object_reader(struct object *object);
int archive_read(struct object *object, object_reader *read);

#endif
