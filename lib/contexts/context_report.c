#include "contexts/context_report.h"

#include <inttypes.h>

#include "driver/table.h"
#include "model/scale.h"
#include "object/source_lines.h"
#include "ops/contexts.h"
#include "ops/shares.h"

struct context_options default_context_options(void)
{
	return (struct context_options){ .thresholds = default_thresholds, .frames = 3 };
}

bool take_context_option(const struct cli *cli, int key, struct context_options *options)
{
	if (key == KEY_FRAMES) {
		options->frames = cli_number(cli, 0, UINT64_MAX);
		options->has_frames = true;
	} else if (is_threshold_option(key)) {
		take_threshold_option(cli, key, &options->thresholds);
		options->has_thresholds = true;
	}
	return key == KEY_FRAMES || is_threshold_option(key);
}

struct listing {
	struct cli *cli;
	struct contexts contexts;
	struct source_lines lines;
	uint64_t frames;
	bool has_hashes; /* some row starts with a frame that has no name */
};

static struct listing listing_for(struct cli *cli, const struct context_options *options)
{
	return (struct listing){ .cli = cli,
				 .contexts = { .thresholds = options->thresholds },
				 .frames = options->frames ? options->frames : UINT64_MAX };
}

/* Sort the contexts, and find out how to show their frames. */
static int prepare_rows(struct listing *listing)
{
	struct cli *cli = listing->cli;

	contexts_sort(&listing->contexts);
	demangler_ask_all(&cli->demangler, &listing->contexts.names);
	if (demangler_run(&cli->demangler, &cli->report) < 0)
		return -1;
	return source_lines_read(&listing->lines, cli->inputs.programs, &cli->report);
}

static void put_frame(struct buffer *out, struct listing *listing, const struct frame *frame)
{
	const struct demangler *demangler = &listing->cli->demangler;
	struct source_line place;

	put_demangled(out, demangler, &frame->name);
	if (!source_lines_find(&listing->lines, &frame->name, frame->line, &place)) {
		put_byte(out, ':');
		put_location(out, frame_location(frame), '/');
		return;
	}
	size_t slash = bytes_find_last(place.file, '/');

	if (demangler->style == NAMES_SHORT && slash < place.file.len)
		place.file = bytes_after(place.file, slash + 1);
	put_string(out, " at ");
	put_masked(out, place.file);
	put_format(out, ":%" PRIu32, place.line);
}

static void put_frames(struct buffer *out, struct listing *listing,
		       const struct heap_context *context)
{
	const frame_list *frames = context_frames(&listing->contexts, context, listing->frames);

	put_string(out, frames->count ? "" : "-");
	listing->has_hashes |= frames->count && !name_has_text(&frames->items[0].name);
	for (size_t i = 0; i < frames->count; i++) {
		put_string(out, i ? " <- " : "");
		put_frame(out, listing, &frames->items[i]);
	}
}

static int finish_listing(struct listing *listing, int status)
{
	struct report *report = &listing->cli->report;

	if (status == 0) {
		source_lines_note(&listing->lines, report);
		if (listing->has_hashes && !programs_are_offered(listing->cli->inputs.programs))
			report_note(
				report,
				"some frames are only hashes, and may be in the standard library; give -b PROGRAM to name them");
	}
	source_lines_free(&listing->lines);
	contexts_free(&listing->contexts);
	return status;
}

/* Returns the bytes of all contexts. */
static uint64_t put_summary(struct buffer *out, const struct contexts *contexts)
{
	uint64_t bytes = 0;
	uint64_t blocks = 0;
	uint64_t cold_bytes = 0;
	size_t cold = 0;

	for (size_t i = 0; i < contexts->list.count; i++) {
		const struct context_use *use = &contexts->list.items[i].sides[0];

		bytes = saturating_add(bytes, use->bytes);
		blocks = saturating_add(blocks, use->blocks);
		cold += use->class == HEAP_COLD;
		cold_bytes = saturating_add(cold_bytes, use->class == HEAP_COLD ? use->bytes : 0);
	}
	put_format(out, "%zu context%s, %" PRIu64 " bytes in %" PRIu64 " block%s; ",
		   contexts->list.count, plural(contexts->list.count), bytes, blocks,
		   plural(blocks));
	put_format(out, "%" PRIu64 " cold bytes (%.2f%%) in %zu", cold_bytes,
		   100 * share_of(cold_bytes, (double)bytes), cold);
	return bytes;
}

static void print_table(struct listing *listing, uint64_t rows)
{
	/* The frames come escaped, and this style leaves them so. */
	struct table table = { .style = NAMES_DEMANGLED };
	uint64_t bytes = put_summary(&table.title, &listing->contexts);
	struct buffer frames = { 0 };

	put_string(&table.headings, "bytes\tblocks\tlifetime\tdensity\tclass\tframes");
	for (size_t i = 0; i < listing->contexts.list.count && (i < rows || !rows); i++) {
		const struct heap_context *context = &listing->contexts.list.items[i];
		const struct context_use *use = &context->sides[0];

		table_field(&table, "%" PRIu64, use->bytes);
		table_field(&table, "%" PRIu64, use->blocks);
		table_field(&table, "%.3f", (double)use->lifetime / 1000);
		if (use->has_density)
			table_field(&table, "%.3f", (double)use->density);
		else
			table_field(&table, "-");
		table_field(&table, "%s", heap_class_words[use->class]);
		frames.len = 0;
		put_frames(&frames, listing, context);
		struct name text = name_of(buffer_bytes(&frames));

		table_end_row(&table, share_of(use->bytes, (double)bytes), &text);
	}
	buffer_free(&frames);
	table_print(&table, &listing->cli->output);
	if (bytes == UINT64_MAX)
		warn_of_overflow(&listing->cli->report, NULL);
}

int print_contexts(struct cli *cli, const struct profile *profile,
		   const struct context_options *options, uint64_t rows)
{
	struct listing listing = listing_for(cli, options);

	if (contexts_add_profile(&listing.contexts, 0, profile, "the input", &cli->report) < 0 ||
	    prepare_rows(&listing) < 0)
		return finish_listing(&listing, -1);
	contexts_note_disputed(&listing.contexts, &cli->report);
	print_table(&listing, rows);
	return finish_listing(&listing, 0);
}

static void put_change(struct buffer *out, struct listing *listing,
		       const struct heap_context *context)
{
	const struct context_use *sides = context->sides;

	for (int side = 0; side < 2; side++)
		put_format(out, "%s\t",
			   sides[side].classes ? heap_class_words[sides[side].class] : "-");
	put_format(out, "%" PRIu64 "\t%" PRIu64 "\t", sides[0].bytes, sides[1].bytes);
	put_frames(out, listing, context);
	put_byte(out, '\n');
}

int print_class_changes(struct cli *cli, const struct profile *const both[2],
			const struct context_options *options, double *percent)
{
	const double below_100 = 99.999;
	struct listing listing = listing_for(cli, options);
	struct contexts *contexts = &listing.contexts;

	if (contexts_add_profile(contexts, 0, both[0], "the first profile", &cli->report) < 0 ||
	    contexts_add_profile(contexts, 1, both[1], "the second profile", &cli->report) < 0 ||
	    prepare_rows(&listing) < 0)
		return finish_listing(&listing, -1);
	contexts_note_disputed(contexts, &cli->report);
	double exact = 100 * contexts_keep_changed(contexts, &cli->report);

	/* One change among many contexts must still fail a gate of 100. */
	*percent = printed_percent(contexts->list.count && exact > below_100 ? below_100 : exact);
	put_format(&cli->output.buffer, "similarity\t%.3f%%\n", *percent);
	for (size_t i = 0; i < contexts->list.count; i++) {
		put_change(&cli->output.buffer, &listing, &contexts->list.items[i]);
		output_drain(&cli->output);
	}
	return finish_listing(&listing, 0);
}
