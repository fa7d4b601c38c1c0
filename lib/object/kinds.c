#include "object/kinds.h"

#include <unistd.h>

#include "object/archive.h"
#include "object/coff.h"
#include "object/elf.h"
#include "object/fat.h"
#include "object/macho.h"
#include "object/wasm.h"

static const struct object_kind *kind_of(struct bytes file)
{
	static const struct object_kind *const kinds[] = { &elf_kind, &macho_kind, &coff_kind,
							   &wasm_kind };

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (kinds[i]->has_magic(file))
			return kinds[i];
	return NULL;
}

bool starts_like_program(struct bytes start)
{
	return kind_of(start) || fat_has_magic(start);
}

static int read_image(struct object *object)
{
	object->kind = kind_of(object->image);
	if (object->kind)
		return object->kind->read(object);
	if (bytes_start_with(object->image, "BC\xc0\xde") ||
	    bytes_start_with(object->image, "\xde\xc0\x17\x0b"))
		return report_fatal(object->in.report,
				    "%s: LLVM bitcode, as -flto makes; give the linked program",
				    object->in.name);
	return report_fatal(object->in.report,
			    "%s: not a program or library in ELF, Mach-O, PE or WebAssembly",
			    object->in.name);
}

int object_read(struct object *object)
{
	object->image = input_bytes(&object->in);
	if (fat_has_magic(object->image) && fat_choose_slice(object) < 0)
		return -1;
	return archive_has_magic(object->image) ? archive_read(object, read_image)
						: read_image(object);
}

int object_open(struct object *object, const char *path, const char *arch, struct report *report)
{
	*object = (struct object){ .in.fd = -1, .arch = arch };
	path = arena_copy(&object->arena, path, strlen(path) + 1);
	if (input_open(&object->in, path, report) < 0 || input_map_all(&object->in, 0) < 0)
		return -1;
	close(object->in.fd); /* there may be more programs than descriptors */
	object->in.fd = -1;
	int status = object_read(object);

	object->in.report = NULL; /* the object may outlive it */
	return status;
}
