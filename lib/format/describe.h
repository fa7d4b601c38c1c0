/* The version of a file, and the releases of LLVM that read it. */
#ifndef FORMAT_DESCRIBE_H
#define FORMAT_DESCRIBE_H

#include "model/record.h"

/* A file, and what its records show. */
struct file_content {
	struct bytes bytes;
	uint32_t types; /* a bit for each */
	bool has_vtable_sites, lacks_values, has_inlined_metadata;
	bool records_own_counts; /* as in struct raw_scan */
	struct func_traits counters;
	struct heap_traits heap;
	struct sample_traits samples;
};

/* Appends the version, if the file shows one, and returns the releases that read the file. */
typedef struct release_range describer(const struct file_content *file, struct buffer *version);

describer describe_empty, describe_lines, describe_raw, describe_indexed, describe_proftext,
	describe_raw_heap, describe_yaml, describe_extbinary, describe_compact,
	describe_sample_binary, describe_sample_text, describe_gcov, describe_gcc;

/* Of a raw or indexed file: its version, and any flags above that. 0 if `start` is too short. */
uint64_t version_word(struct bytes start);

#endif
