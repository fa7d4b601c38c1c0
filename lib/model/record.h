/* The record: one fact, which is one line. Readers give records; everything else takes them. */
#ifndef MODEL_RECORD_H
#define MODEL_RECORD_H

#include "model/func_traits.h"
#include "model/heap_traits.h"
#include "model/name.h"
#include "model/sample_traits.h"
#include "model/stack.h"

/* The value types come in the order of enum value_kind. */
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

struct record_kind {
	const char *word;
	enum subject subject;
	enum family family;
};

extern const struct record_kind record_kinds[RECORD_TYPES];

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
	uint32_t rank; /* an unknown target's place at its site, from 1 */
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
	const struct frame *frames; /* a stack, or the places of an access */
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

enum { LONGEST_RUN = 128 };

/* Records in pieces, which threads may give at the same time. Only a sink can make that fail. */
struct pieces {
	size_t count;
	int (*give)(const void *context, size_t piece, struct sink *sink, struct report *report);
	const void *context;
};

/* Takes records; embed it first in a struct. `put` returns 0, or -1 with a fatal failure. */
struct sink {
	int (*put)(struct sink *sink, const struct record *record, struct report *report);
	bool resolves_hashes; /* it finds the name of a hash itself, so a reader need not */
	/* Optional: the same as taking the pieces in order, but faster. */
	int (*put_pieces)(struct sink *sink, const struct pieces *pieces, struct report *report);
	/* Optional: likewise for func and value records from consecutive lines, up to the one just read. */
	void (*put_run)(struct sink *sink, const struct record *records, size_t count);
};

static inline int sink_put(struct sink *sink, const struct record *record, struct report *report)
{
	return sink->put(sink, record, report);
}

int sink_put_pieces(struct sink *sink, const struct pieces *pieces, struct report *report);

/* Replace each count in *record by change(count, context). New arrays go in `scratch`. */
void record_change_counts(struct record *record, uint64_t (*change)(uint64_t, const void *),
			  const void *context, struct arena *scratch);

/* Likewise for every name in the record, wherever it stands. */
void record_change_names(struct record *record,
			 struct name (*change)(struct name, void *, struct arena *), void *context,
			 struct arena *scratch);

/* Takes records and does nothing with them, for a trial reading. */
struct sink null_sink(void);

#endif
