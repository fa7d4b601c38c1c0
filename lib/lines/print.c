#include "lines/print.h"

#include "base/output_pieces.h"
#include "lines/columns.h"
#include "lines/print_tree.h"

static void put_number_field(struct buffer *out, uint64_t number)
{
	put_byte(out, '\t');
	put_decimal(out, number);
}

static void put_names(struct buffer *out, const struct record *record)
{
	for (size_t i = 0; i < record->name_count; i++) {
		put_byte(out, '\t');
		put_name(out, &record->names[i]);
	}
}

static void put_main_fields(struct buffer *out, const struct mib *mib)
{
	EACH_MIB_FIELD (field, MIB_MAIN_FIELDS) {
		if (mib->fields & MIB_BIT(field))
			put_number_field(out, mib->values[field]);
		else
			put_string(out, "\t-");
	}
}

/* Writes the fields of one column, each after a tab. */
static void put_column(struct buffer *out, enum column column, const struct record *record)
{
	switch (column) {
	case COLUMN_NONE:
		put_string(out, "\t-");
		break;
	case COLUMN_HASH:
		put_byte(out, '\t');
		put_hash(out, record->hash);
		break;
	case COLUMN_BYTES:
		put_string(out, "\t0x");
		put_hex_bytes(out, record->bytes);
		break;
	case COLUMN_FUNC_TRAITS: /* put_func_line has it */
		break;
	case COLUMN_SITE:
		put_number_field(out, record->site);
		break;
	case COLUMN_COUNT:
		put_number_field(out, record->count);
		break;
	case COLUMN_COUNTERS:
		for (size_t i = 0; i < record->counter_count; i++)
			put_number_field(out, record->counters[i]);
		break;
	case COLUMN_SIZE:
		put_number_field(out, record->size);
		break;
	case COLUMN_RANKED_TARGET:
		put_names(out, record);
		if (name_is_unknown(&record->names[0]))
			put_number_field(out, record->rank);
		break;
	case COLUMN_TARGET:
	case COLUMN_NAMES:
		put_names(out, record);
		break;
	case COLUMN_HEAP_STACK:
		put_byte(out, '\t');
		put_bytes(out, record->bytes);
		put_heap_stack(out, record->frames, record->frame_count, &record->name);
		break;
	case COLUMN_HEAP_TRAITS:
		put_byte(out, '\t');
		put_heap_traits(out, &record->heap, record->mib);
		break;
	case COLUMN_MIB:
		put_main_fields(out, record->mib);
		break;
	case COLUMN_SAMPLE_STACK:
		put_byte(out, '\t');
		put_sample_stack(out, record->frames, record->frame_count, record->own_frame);
		break;
	case COLUMN_SAMPLE_TRAITS:
		put_byte(out, '\t');
		put_sample_traits(out, &record->sample);
		break;
	case COLUMN_LOCATION:
		put_byte(out, '\t');
		put_location(out, record->location, '/');
		break;
	case COLUMN_HEAD:
		put_number_field(out, record->head);
		break;
	case COLUMN_SOURCE_LINES:
		for (size_t i = 0; i < record->frame_count; i++) {
			put_byte(out, '\t');
			put_source_line(out, &record->frames[i]);
		}
		break;
	}
}

static void put_line(struct buffer *out, const struct record *record)
{
	const struct record_kind *kind = &record_kinds[record->type];
	const enum column *columns = record_columns[record->type];

	if (kind->subject == SUBJECT_NONE)
		put_byte(out, '-');
	else
		put_name(out, &record->name);
	put_byte(out, '\t');
	put_string(out, kind->word);
	for (int i = 0; i < COLUMNS; i++)
		if (i != TAIL_COLUMN || columns[i] != COLUMN_NONE)
			put_column(out, columns[i], record);
	put_byte(out, '\n');
}

static void put_traits_again(struct buffer *out, const struct func_traits *traits,
			     struct spelled_traits *latest)
{
	unsigned char *text = buffer_reserve(out, sizeof latest->text);
	size_t start = out->len;

	if (latest->len && traits->flags == latest->traits.flags &&
	    traits->source_version == latest->traits.source_version &&
	    traits->pseudo_count == latest->traits.pseudo_count) {
		memcpy(text, latest->text, sizeof latest->text);
		out->len += latest->len;
	} else {
		put_func_traits_but_sites(out, traits);
		latest->traits = *traits;
		latest->len = out->len - start <= sizeof latest->text ? out->len - start : 0;
		memcpy(latest->text, out->data + start, latest->len);
	}
	if (traits->sites[VALUE_ICALL] | traits->sites[VALUE_MEMOP] | traits->sites[VALUE_VTABLE])
		put_site_traits(out, traits);
}

/* Nearly all lines of a counter profile are these, so they do not go by the table of columns. */
static void put_func_line(struct buffer *out, const struct record *record,
			  struct spelled_traits *latest)
{
	static const unsigned char type[6] = { '\t', 'f', 'u', 'n', 'c', '\t' };

	put_name(out, &record->name);
	unsigned char *at = buffer_extend(out, sizeof type + HASH_SIZE + 1);

	memcpy(at, type, sizeof type);
	*write_hash(at + sizeof type, record->hash) = '\t';
	put_traits_again(out, &record->traits, latest);
	at = buffer_reserve(out, record->counter_count * (1 + DECIMAL_RESERVE) + 1);
	for (const uint64_t *counter = record->counters, *end = counter + record->counter_count;
	     counter < end; counter++) {
		*at = '\t';
		at = write_decimal(at + 1, *counter);
	}
	*at = '\n';
	buffer_end_at(out, at + 1);
}

void put_error_line(struct buffer *out, const char *message)
{
	put_string(out, "-\t" ERROR_LINE_TYPE "\t-\t-\t-\t");
	/* Only ASCII, because grep drops a line that is not valid in its locale. */
	for (const unsigned char *c = (const unsigned char *)message; *c; c++) {
		if (*c < ' ' || *c >= 0x7f)
			put_format(out, "%%%02X", *c);
		else
			put_byte(out, *c);
	}
	put_byte(out, '\n');
}

static int print_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct line_printer *printer = (struct line_printer *)sink;
	struct output *out = printer->out;

	if (record->type == RECORD_FUNC)
		put_func_line(&out->buffer, record, &printer->latest);
	else
		put_line(&out->buffer, record);
	output_drain(out);
	return out->error ? output_check(out, report) : 0;
}

static int print_samples(struct sink *sink, const struct sample_batch *batch, struct report *report)
{
	struct output *out = ((struct line_printer *)sink)->out;

	print_sample_trees(out, batch);
	return output_check(out, report);
}

static void print_piece(struct buffer *buffer, size_t piece, const void *context)
{
	const struct pieces *pieces = context;
	struct output memory = OUTPUT_TO_MEMORY;
	struct line_printer printer = sum_printer(&memory, 1);

	printer.sink.takes_spelled_frames = true;
	memory.buffer = *buffer;
	pieces->give(pieces->context, piece, &printer.sink, NULL);
	*buffer = memory.buffer;
}

static int print_pieces(struct sink *sink, const struct pieces *pieces, struct report *report)
{
	struct line_printer *printer = (struct line_printer *)sink;

	output_pieces(printer->out, pieces->count, sink->threads, print_piece, pieces);
	return output_check(printer->out, report);
}

struct line_printer line_printer(struct output *out, unsigned threads)
{
	return (struct line_printer){ { .put = print_record,
					.put_pieces = threads > 1 ? print_pieces : NULL,
					.threads = threads },
				      .out = out };
}

struct line_printer sum_printer(struct output *out, unsigned threads)
{
	struct line_printer printer = line_printer(out, threads);

	printer.sink.put_samples = print_samples;
	return printer;
}
