#include "model/record.h"

#include "base/number.h"

const struct record_kind record_kinds[] = {
	[RECORD_FUNC] = { "func", SUBJECT_FUNCTION, FAMILY_COUNTERS },
	[RECORD_ICALL] = { "icall", SUBJECT_FUNCTION, FAMILY_COUNTERS },
	[RECORD_MEMOP] = { "memop", SUBJECT_FUNCTION, FAMILY_COUNTERS },
	[RECORD_VTABLE] = { "vtable", SUBJECT_FUNCTION, FAMILY_COUNTERS },
	[RECORD_BITMAP] = { "bitmap", SUBJECT_FUNCTION, FAMILY_COUNTERS },
	[RECORD_UNIFORM] = { "uniform", SUBJECT_FUNCTION, FAMILY_COUNTERS },
	[RECORD_UNIBITS] = { "unibits", SUBJECT_FUNCTION, FAMILY_COUNTERS },
	[RECORD_VTNAME] = { "vtname", SUBJECT_DATA, FAMILY_COUNTERS },
	[RECORD_TRACE] = { "trace", SUBJECT_NONE, FAMILY_RUNS },
	[RECORD_UNTRACED] = { "untraced", SUBJECT_NONE, FAMILY_RUNS },
	[RECORD_BUILDID] = { "buildid", SUBJECT_NONE, FAMILY_RUNS },
	[RECORD_ALLOC] = { "alloc", SUBJECT_FUNCTION, FAMILY_HEAP },
	[RECORD_CALLSITE] = { "callsite", SUBJECT_FUNCTION, FAMILY_HEAP },
	[RECORD_ACCESS] = { "access", SUBJECT_DATA, FAMILY_ACCESSES },
	[RECORD_COLDDATA] = { "colddata", SUBJECT_DATA, FAMILY_ACCESSES },
	[RECORD_LITERAL] = { "literal", SUBJECT_NONE, FAMILY_ACCESSES },
	[RECORD_COLDLITERAL] = { "coldliteral", SUBJECT_NONE, FAMILY_ACCESSES },
	[RECORD_SAMPLE] = { "sample", SUBJECT_FUNCTION, FAMILY_SAMPLES },
	[RECORD_LINE] = { "line", SUBJECT_FUNCTION, FAMILY_SAMPLES },
	[RECORD_CALL] = { "call", SUBJECT_FUNCTION, FAMILY_SAMPLES },
	[RECORD_VCALL] = { "vcall", SUBJECT_FUNCTION, FAMILY_SAMPLES },
	[RECORD_SYMBOL] = { "symbol", SUBJECT_FUNCTION, FAMILY_SAMPLES },
};

_Static_assert(COUNT_OF(record_kinds) == RECORD_TYPES, "each type has a row");

const char *family_word(enum family family)
{
	switch (family) {
	case FAMILY_COUNTERS:
		return "counters";
	case FAMILY_HEAP:
	case FAMILY_ACCESSES:
		return "heap";
	case FAMILY_SAMPLES:
		return "samples";
	case FAMILY_RUNS:
		break;
	}
	return NULL;
}

enum record_type record_type_of(struct bytes word)
{
	enum record_type type = 0;

	if (word.len == 0)
		return RECORD_TYPES;
	while (type < RECORD_TYPES && (word.data[0] != (unsigned char)record_kinds[type].word[0] ||
				       !bytes_are(word, record_kinds[type].word)))
		type++;
	return type;
}

int sink_put_pieces(struct sink *sink, const struct pieces *pieces, struct report *report)
{
	if (sink->put_pieces)
		return sink->put_pieces(sink, pieces, report);
	for (size_t piece = 0; piece < pieces->count; piece++)
		if (pieces->give(pieces->context, piece, sink, report) < 0)
			return -1;
	return 0;
}

void record_change_names(struct record *record,
			 struct name (*change)(struct name, void *, struct arena *), void *context,
			 struct arena *scratch)
{
	struct name *names = arena_allocate(scratch, record->name_count * sizeof *names);

	if (record_kinds[record->type].subject != SUBJECT_NONE)
		record->name = change(record->name, context, scratch);
	for (size_t i = 0; i < record->name_count; i++)
		names[i] = change(record->names[i], context, scratch);
	record->names = names;
	if (record_kinds[record->type].family == FAMILY_ACCESSES)
		return; /* its frames name files */
	struct frame *frames =
		arena_copy(scratch, record->frames, record->frame_count * sizeof *frames);

	for (size_t i = 0; i < record->frame_count; i++)
		frames[i].name = change(frames[i].name, context, scratch);
	record->frames = frames;
}

static int pass_on(struct sink *sink, const struct record *record, struct report *report)
{
	return sink_put(((struct relay *)sink)->next, record, report);
}

struct relay relay(struct sink *next)
{
	return (struct relay){ { .put = pass_on }, next };
}

static int ignore_record(struct sink *sink, const struct record *record, struct report *report)
{
	(void)sink;
	(void)record;
	(void)report;
	return 0;
}

static int ignore_counters(struct sink *sink, const struct counter_batch *batch,
			   struct report *report)
{
	(void)batch;
	return ignore_record(sink, NULL, report);
}

static int ignore_samples(struct sink *sink, const struct sample_batch *batch,
			  struct report *report)
{
	(void)batch;
	return ignore_record(sink, NULL, report);
}

struct sink null_sink(void)
{
	return (struct sink){ ignore_record, ignore_counters, ignore_samples,
			      .resolves_hashes = true };
}
