/* The function records of an instrumented program, read without a run of it. */
#ifndef FIT_RECORDS_H
#define FIT_RECORDS_H

#include "fit/build.h"
#include "object/object.h"

struct program_record {
	struct name name;
	struct fingerprint fingerprint;
};

struct program_records {
	ARRAY(struct program_record) list;
	struct name_table names; /* owns the texts that are not the object's */
	unsigned version;        /* of its raw profiles; 0 if no symbol tells it */
	uint32_t flags;          /* of their header, if the version is known */
};

/* From sections and debug information. Fails if there are none. Always free them. */
int program_records_read(struct program_records *records, struct object *object,
			 struct report *report);
void program_records_free(struct program_records *records);

#endif
