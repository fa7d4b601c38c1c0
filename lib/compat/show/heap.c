#include "compat/show/heap.h"

#include <inttypes.h>

#include "compat/command.h"
#include "format/heap/yaml_write.h"
#include "format/instr/indexed_file.h"

void put_heap_summary(struct buffer *out, const struct heap_summary *summary)
{
	static const char *const titles[HEAP_SUMMARY_FIELDS] = {
		[HEAP_CONTEXTS] = "Total contexts",
		[HEAP_COLD_CONTEXTS] = "Total cold contexts",
		[HEAP_HOT_CONTEXTS] = "Total hot contexts",
		[HEAP_LARGEST_COLD] = "Maximum cold context total size",
		[HEAP_LARGEST_WARM] = "Maximum warm context total size",
		[HEAP_LARGEST_HOT] = "Maximum hot context total size",
	};

	put_string(out, "---\n# MemProfSummary:\n");
	for (int i = 0; i < HEAP_SUMMARY_FIELDS; i++)
		put_format(out, "#   %s: %" PRIu64 "\n", titles[i], summary->fields[i]);
}

static void put_access_summary(struct buffer *out, const struct access_store *accesses)
{
	size_t counts[RECORD_TYPES] = { 0 };

	for (size_t i = 0; i < accesses->records.count; i++)
		counts[accesses->records.items[i].type]++;
	put_format(out,
		   "#   Num hot symbols and string literals: %zu\n"
		   "#   Num known cold symbols: %zu\n"
		   "#   Num known cold string literals: %zu\n",
		   counts[RECORD_ACCESS] + counts[RECORD_LITERAL], counts[RECORD_COLDDATA],
		   counts[RECORD_COLDLITERAL]);
}

static bool is_counted(const struct record *record)
{
	return record->type == RECORD_ACCESS || record->type == RECORD_LITERAL;
}

/* The most used data first, ties in the order of the file; then cold data, by name or hash. */
static int compare_accesses(const void *left, const void *right)
{
	const struct record *a = left;
	const struct record *b = right;

	if (is_counted(a) != is_counted(b))
		return is_counted(a) ? -1 : 1;
	if (is_counted(a))
		return a->count != b->count ? COMPARE(b->count, a->count)
					    : COMPARE(a->rank, b->rank);
	int order = name_compare(&a->name, &b->name);

	return order ? order : COMPARE(a->hash, b->hash);
}

static void put_heap(struct heap_data *heap, struct output *out)
{
	struct heap_summary summary =
		heap->stored_summary ? *heap->stored_summary : summarise_heap(heap);

	put_heap_summary(&out->buffer, &summary);
	if (heap->accesses.records.count)
		put_access_summary(&out->buffer, &heap->accesses);
	for (uint32_t i = 0; i < heap->accesses.records.count; i++)
		heap->accesses.records.items[i].rank = i;
	ARRAY_SORT(heap->accesses.records, compare_accesses);
	heap_yaml_write(heap, &(struct name_table){ 0 }, IMITATED_RELEASE, out);
}

int show_indexed_heap(struct cli *cli, struct input *in)
{
	struct indexed_file file;
	int status = indexed_open(&file, in) < 0 ? -1 : indexed_read_sections(&file, NULL);

	if (status == 0 && !file.has_heap)
		status = report_fatal(&cli->report, "%s: there is no heap profile in it", in->name);
	if (status == 0)
		put_heap(&file.heap, &cli->output);
	indexed_close(&file);
	return status;
}
