#include "object/kinds.h"

#include <unistd.h>

#include "object/elf.h"

static const struct object_kind *const kinds[] = { &elf_kind };

int object_read(struct object *object)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		if (kinds[i]->has_magic(input_bytes(&object->in))) {
			object->kind = kinds[i];
			return kinds[i]->read(object);
		}
	}
	return report_fatal(object->in.report, "%s: not an ELF program or library",
			    object->in.name);
}

int object_open(struct object *object, const char *path, struct report *report)
{
	*object = (struct object){ .in.fd = -1 };
	path = arena_copy(&object->arena, path, strlen(path) + 1);
	if (input_open(&object->in, path, report) < 0 || input_map_all(&object->in, 0) < 0)
		return -1;
	close(object->in.fd); /* there may be more programs than descriptors */
	object->in.fd = -1;
	int status = object_read(object);

	object->in.report = NULL; /* the object may outlive it */
	return status;
}
