#include "lines/print.h"

#include "lines/columns.h"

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
		put_byte(out, '\t');
		put_hex_bytes(out, record->bytes);
		break;
	case COLUMN_FUNC_TRAITS:
		put_byte(out, '\t');
		put_func_traits(out, &record->traits);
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

void put_line(struct buffer *out, const struct record *record)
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
	struct output *out = ((struct line_printer *)sink)->out;

	put_line(&out->buffer, record);
	output_drain(out);
	return out->error ? output_check(out, report) : 0;
}

static void print_piece(struct buffer *buffer, size_t piece, const void *context)
{
	const struct pieces *pieces = context;
	struct output memory = OUTPUT_TO_MEMORY;
	struct line_printer printer = line_printer(&memory, 1);

	memory.buffer = *buffer;
	pieces->give(pieces->context, piece, &printer.sink, NULL);
	*buffer = memory.buffer;
}

static int print_pieces(struct sink *sink, const struct pieces *pieces, struct report *report)
{
	struct line_printer *printer = (struct line_printer *)sink;

	output_pieces(printer->out, pieces->count, printer->threads, print_piece, pieces);
	return output_check(printer->out, report);
}

struct line_printer line_printer(struct output *out, unsigned threads)
{
	return (struct line_printer){ { .put = print_record,
					.put_pieces = threads > 1 ? print_pieces : NULL },
				      out,
				      threads };
}
