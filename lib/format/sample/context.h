/* A calling context as LLVM spells it: "[main:2 @ run:5.1 @ gcd]". */
#ifndef FORMAT_SAMPLE_CONTEXT_H
#define FORMAT_SAMPLE_CONTEXT_H

#include "model/sample_batch.h"

/* LLVM prints a hash in decimal. No function is called by a large number. */
struct name name_in_llvm_text(struct bytes text);
void put_name_as_llvm(struct buffer *out, const struct name *name);

/* The callers go in `arena`. Returns null, or what is wrong. */
const char *parse_context(struct bytes text, struct name_table *names, struct arena *arena,
			  struct sample_key *key);
void put_context(struct buffer *out, struct sample_key key, const struct name_table *names);
/* Without the brackets, so that a key with no callers is just its name. */
void put_bare_context(struct buffer *out, struct sample_key key, const struct name_table *names);

/* Would each of its names be read back? */
bool context_can_be_spelled(struct sample_key key, const struct name_table *names);

/* For a report: with the control characters escaped. */
void show_name_as_llvm(struct buffer *out, const struct name *name);
void show_bare_context(struct buffer *out, struct sample_key key, const struct name_table *names);

#endif
