/* The record: one fact, which is one line. Readers give records; everything else takes them. */
#ifndef MODEL_RECORD_H
#define MODEL_RECORD_H

#include "model/func_traits.h"
#include "model/heap_traits.h"
#include "model/name.h"
#include "model/sample_traits.h"
#include "model/stack.h"

/* A new type goes last: the tables of types then fail to compile until they have it. */
enum record_type {
	RECORD_FUNC,
	RECORD_ICALL,
	RECORD_MEMOP,
	RECORD_VTABLE,
	RECORD_BITMAP,
	RECORD_UNIFORM,
	RECORD_UNIBITS,
	RECORD_VTNAME,
	RECORD_TRACE,
	RECORD_UNTRACED,
	RECORD_BUILDID,
	RECORD_ALLOC,
	RECORD_CALLSITE,
	RECORD_ACCESS,
	RECORD_COLDDATA,
	RECORD_LITERAL,
	RECORD_COLDLITERAL,
	RECORD_SAMPLE,
	RECORD_LINE,
	RECORD_CALL,
	RECORD_VCALL,
	RECORD_SYMBOL,
	RECORD_TYPES
};

/* What a record's own name, in $1, names. */
enum subject { SUBJECT_NONE, SUBJECT_FUNCTION, SUBJECT_DATA };

/* Which part of a profile a record belongs to. */
enum family { FAMILY_COUNTERS, FAMILY_RUNS, FAMILY_HEAP, FAMILY_ACCESSES, FAMILY_SAMPLES };

/* What users call the family, or null if it only accompanies another. */
const char *family_word(enum family family);

struct record_kind {
	const char *word;
	enum subject subject;
	enum family family;
};

extern const struct record_kind record_kinds[];

_Static_assert(RECORD_TYPES <= 32, "sets of types are the bits of a uint32_t");

/* RECORD_TYPES if there is no such type. */
enum record_type record_type_of(struct bytes word);

/*
 * Fields that a type does not use are zero. All pointers are borrowed, and last only for the
 * call that passes the record.
 */
struct record {
	enum record_type type;
	struct name name;
	uint64_t hash;  /* func and the lines that belong to one; a literal */
	uint64_t count; /* $5, unless that starts the counters or a MIB */
	union {
		struct func_traits traits; /* func */
		struct heap_traits heap;   /* alloc, callsite */
		struct sample_traits sample;
	};
	uint32_t site; /* values */
	uint32_t rank; /* an unknown target's position at its site, from 1 */
	union {
		uint64_t size;     /* memop */
		uint64_t head;     /* sample */
		uint64_t location; /* line, call, vcall */
	};
	struct bytes bytes;       /* bitmap, unibits, buildid */
	const uint64_t *counters; /* func, uniform */
	size_t counter_count;
	const struct name *names; /* a target, callees, or the functions of a trace */
	size_t name_count;
	const struct frame *frames; /* a stack, or the source lines of an access */
	size_t frame_count;
	size_t own_frame;      /* in a sample's stack */
	const struct mib *mib; /* alloc */
};

/* Of a record with a sample's stack: is it about a copy that was inlined into its function? */
static inline bool record_is_inlined(const struct record *record)
{
	return record->own_frame + 1 < record->frame_count;
}

struct sink;
struct counter_batch;
struct sample_batch;
struct sample_group;

/* Records in pieces, which threads may give at the same time. Only a sink can make that fail. */
struct pieces {
	size_t count;
	int (*give)(const void *context, size_t piece, struct sink *sink, struct report *report);
	const void *context;
	uint64_t cost; /* what a meter would charge for them all, or 0 if it has to find out */
};

/* Takes records; embed it first in a struct. Its functions return 0, or -1 with a fatal failure. */
struct sink {
	int (*put)(struct sink *sink, const struct record *record, struct report *report);
	/* Optional: each does the same as taking the records one by one, but faster. */
	int (*put_counters)(struct sink *sink, const struct counter_batch *batch,
			    struct report *report);
	int (*put_samples)(struct sink *sink, const struct sample_batch *batch,
			   struct report *report);
	int (*put_pieces)(struct sink *sink, const struct pieces *pieces, struct report *report);
	void (*put_sample_group)(struct sink *sink, struct sample_group *group,
				 const struct report *report);
	unsigned threads;          /* how many put_pieces uses */
	bool resolves_hashes;      /* it finds the name of a hash itself, so a reader need not */
	bool fills_slots;          /* see struct func_slot */
	bool takes_spelled_frames; /* a heap record's `bytes` may spell frames before its `frames` */
	bool as_stored;      /* it wants counters without the step of format/instr/normalize.h */
	bool trusts_version; /* as LLVM does, it takes "file:f" in a newer file for a global name */
};

static inline int sink_put(struct sink *sink, const struct record *record, struct report *report)
{
	return sink->put(sink, record, report);
}

int sink_put_pieces(struct sink *sink, const struct pieces *pieces, struct report *report);

/* Replace each name in *record, wherever it stands. New arrays go in `scratch`. */
void record_change_names(struct record *record,
			 struct name (*change)(struct name, void *, struct arena *), void *context,
			 struct arena *scratch);

/* A sink that passes every record on, for one that takes only some batches itself. */
struct relay {
	struct sink sink;
	struct sink *next;
};

struct relay relay(struct sink *next);

/* Takes records and does nothing with them, for a trial reading. */
struct sink null_sink(void);

#endif
