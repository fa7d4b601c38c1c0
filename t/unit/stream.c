/* A stream of raw profiles gives what the same files give, wherever they are cut. */
#include "../fuzz/trip.h"
#include "format/heap/raw_dumps.h"

enum { PIECES = 3 };

static struct trial files, stream, stores[PIECES];
static const char *directory;

static struct bytes load(struct input *in, const char *name)
{
	static struct report report;
	char path[4096];

	snprintf(path, sizeof path, "%s/%s", directory, name);
	insist(input_open(in, path, &report) == 0 && input_read_all(in) == 0, name, &report);
	input_close(in);
	return input_bytes(in);
}

static bool merge(struct trial *t, enum damage_policy policy, struct output *lines)
{
	struct line_printer printer = line_printer(lines, 1);
	struct report report = { 0 };

	t->inputs.options.damaged = policy;
	lines->buffer.len = 0;
	for (size_t i = 0; i < PIECES; i++)
		lseek(fileno(stores[i].file), 0, SEEK_SET);
	lseek(fileno(t->file), 0, SEEK_SET);
	struct profile *sum = merge_inputs(&t->inputs, &report);

	if (!sum)
		return false;
	profile_walk(sum, 1, &printer.sink, &report);
	profile_free(sum);
	return true;
}

static struct buffer joined(const struct bytes *pieces)
{
	struct buffer all = { 0 };

	for (size_t i = 0; i < PIECES; i++)
		put_bytes(&all, pieces[i]);
	return all;
}

static void expect(bool holds, const char *name, const struct bytes *pieces)
{
	if (holds)
		return;
	fprintf(stderr, "%s: a stream of %zu, %zu and %zu bytes differs from its files\n", name,
		pieces[0].len, pieces[1].len, pieces[2].len);
	exit(1);
}

static void compare_counters(const char *name, const struct bytes *pieces)
{
	struct output want = OUTPUT_TO_MEMORY, got = OUTPUT_TO_MEMORY;
	struct buffer all = joined(pieces);

	for (size_t i = 0; i < PIECES; i++)
		trial_store(&stores[i], pieces[i]);
	trial_store(&stream, buffer_bytes(&all));
	merge(&files, DAMAGED_SALVAGE, &want);
	merge(&stream, DAMAGED_SALVAGE, &got);
	expect(want.buffer.len &&
		       bytes_equal(buffer_bytes(&want.buffer), buffer_bytes(&got.buffer)),
	       name, pieces);
	expect(!merge(&stream, DAMAGED_FAIL, &got) || merge(&files, DAMAGED_FAIL, &want), name,
	       pieces);
	buffer_free(&all);
	output_free(&want);
	output_free(&got);
}

/* The sum of the allocations and their sizes that salvage finds. */
static uint64_t heap_total(struct bytes content)
{
	struct report report = { 0 };
	struct input in = { .name = "dumps", .report = &report, .salvage = true };
	struct raw_dumps dumps;
	uint64_t total = 0;

	put_bytes(&in.buffer, content);
	raw_dumps_load(&dumps, &in);
	for (size_t i = 0; i < dumps.contexts.count; i++)
		total += dumps.contexts.items[i].mib.values[MIB_ALLOC_COUNT] +
			 dumps.contexts.items[i].mib.values[MIB_TOTAL_SIZE];
	raw_dumps_free(&dumps);
	buffer_free(&in.buffer);
	return total;
}

static void compare_heaps(const char *name, const struct bytes *pieces)
{
	struct buffer all = joined(pieces);
	uint64_t want = 0;

	for (size_t i = 0; i < PIECES; i++)
		want += heap_total(pieces[i]);
	expect(want && heap_total(buffer_bytes(&all)) == want, name, pieces);
	buffer_free(&all);
}

static void sweep(const char *name, void (*compare)(const char *, const struct bytes *))
{
	struct input in = { 0 };
	struct bytes whole = load(&in, name);

	for (size_t len = 1; len < whole.len; len++) {
		struct bytes cut = bytes_of(whole.data, len);
		struct bytes complement = bytes_of(whole.data, whole.len - len);
		struct bytes stub = bytes_of(whole.data, 1 + len % 17);

		compare(name, (struct bytes[]){ cut, whole, cut });
		compare(name, (struct bytes[]){ whole, cut, complement });
		compare(name, (struct bytes[]){ cut, stub, whole });
	}
	input_free(&in);
}

int main(int argc, char *argv[])
{
	static const char *const names[] = {
		"trouble/run-clang17.profraw",     "trouble/run-clang23.profraw",
		"instr/llvm-22/block-cov.profraw", "instr/llvm-22/mcdc.profraw",
		"instr/llvm-22/temporal.profraw",
	};
	struct report report = { 0 };

	directory = argv[argc - 1];
	trial_start(&files, NULL);
	trial_start(&stream, NULL);
	for (size_t i = 0; i < PIECES; i++) {
		trial_start(&stores[i], NULL);
		sources_add(&files.inputs.sources, (struct source){ stores[i].path, 1 }, &report);
	}
	for (size_t i = 0; i < COUNT_OF(names); i++)
		sweep(names[i], compare_counters);
	sweep("memprof/llvm-22/basic.memprofraw", compare_heaps);
	(void)trial_run;
	return 0;
}
