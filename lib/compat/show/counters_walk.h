/* A counter profile as it lies in its file: function by function, with nothing added up. */
#ifndef COMPAT_SHOW_COUNTERS_WALK_H
#define COMPAT_SHOW_COUNTERS_WALK_H

#include "driver/profile_file.h"
#include "format/instr/output_func.h"

/* Set the first three fields of a zeroed walk. The others are complete after counter_walk_run. */
struct counter_walk {
	/* The first counter may be a pseudo count. Targets are hashes, for `names`. */
	void (*visit)(struct counter_walk *walk, struct bytes name,
		      const struct output_func *function);
	bool wants_values, wants_traces;

	uint32_t flags;   /* of the latest module */
	uint64_t version; /* as LLVM reports it */
	struct name_table names;
	struct buffer build_ids; /* in hex, one on each line */
	ARRAY(struct trace) traces;
	uint64_t traces_seen;
	struct arena arena;
};

/* Read the flags and the version. The file is raw, indexed or text. Always free the walk. */
int counter_walk_start(struct counter_walk *walk, struct profile_file *file);
int counter_walk_run(struct counter_walk *walk, struct profile_file *file);
void counter_walk_free(struct counter_walk *walk);

#endif
