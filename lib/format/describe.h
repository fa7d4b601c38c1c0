/* The version of a file, and the releases of LLVM that read it. */
#ifndef FORMAT_DESCRIBE_H
#define FORMAT_DESCRIBE_H

#include "base/keyset.h"
#include "format/format.h"
#include "model/record.h"

/* What the records of a file show. */
struct findings {
	struct sink sink;
	unsigned families;
	uint32_t types; /* a bit for each */
	bool has_vtable_sites, lacks_values, has_inlined_metadata;
	struct func_traits counters;
	struct heap_traits heap;
	struct sample_traits samples;
	size_t functions;
	struct keyset heap_functions;
	char flaw[MESSAGE_SIZE];
};

struct description {
	struct buffer version;
	enum family family;   /* that of the format, for a file without records */
	unsigned first, last; /* releases */
};

/* Free the version after use. No release reads the file if first > last. */
struct description describe(enum format format, struct bytes file, const struct findings *found);

#endif
