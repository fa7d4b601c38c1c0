#include "diff/listing.h"

#include "base/output_pieces.h"
#include "base/threads.h"
#include "ops/shares.h"

enum { CHANGES_IN_PIECE = 1024 };

struct listing {
	const change_list *changes;
	enum name_style style;
};

/* Prints as "%.3f%%\t" does. That is slow, and is used only when the rounding is close. */
static void put_percent_field(struct buffer *out, double percent)
{
	const double margin = 1e-6;
	double raised = 1000 * percent + 0.5;
	unsigned rounded = (unsigned)raised;

	if (raised - rounded < margin || raised - rounded > 1 - margin) {
		put_format(out, "%.3f%%\t", percent);
		return;
	}
	put_decimal(out, rounded / 1000);
	put_byte(out, '.');
	for (unsigned unit = 100; unit; unit /= 10)
		put_byte(out, (int)('0' + rounded / unit % 10));
	put_string(out, "%\t");
}

static void put_changes(struct buffer *out, size_t piece, const void *context)
{
	static const char *const words[] = { [CHANGE_ADDED] = "added",
					     [CHANGE_REMOVED] = "removed",
					     [CHANGE_REHASHED] = "rehashed",
					     [CHANGE_GAINED] = "gained",
					     [CHANGE_LOST] = "lost" };
	const struct listing *listing = context;
	size_t end = (size_t)min_u64((piece + 1) * CHANGES_IN_PIECE, listing->changes->count);

	for (size_t i = piece * CHANGES_IN_PIECE; i < end; i++) {
		const struct change *change = &listing->changes->items[i];
		double before = 100 * change->shares[0];
		double after = 100 * change->shares[1];

		put_string(out, words[change->kind]);
		put_string(out, after < before ? "\t-" : "\t+");
		put_percent_field(out, gap_between(before, after));
		put_percent_field(out, before);
		put_percent_field(out, after);
		put_styled_name(out, listing->style, &change->name);
		put_byte(out, '\n');
	}
}

void print_changes(struct cli *cli, double similarity, const change_list *changes)
{
	put_format(&cli->output.buffer, "similarity\t%.3f%%\n", 100 * similarity);
	output_pieces(&cli->output, (changes->count + CHANGES_IN_PIECE - 1) / CHANGES_IN_PIECE,
		      threads_for(changes->count, cli->inputs.options.threads), put_changes,
		      &(struct listing){ changes, cli->demangler.style });
}

void print_renames(struct output *out, const rename_list *renames)
{
	for (size_t i = 0; i < renames->count; i++) {
		put_shown_name(&out->buffer, &renames->items[i].from);
		put_byte(&out->buffer, '\t');
		put_shown_name(&out->buffer, &renames->items[i].to);
		put_byte(&out->buffer, '\n');
		output_drain(out);
	}
}
