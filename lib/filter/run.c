#include "filter/run.h"

#include "driver/merge.h"
#include "ops/read_ahead.h"

static int filter_merged(struct cli *cli, struct profile *profile, void *context)
{
	struct filter *filter = context;

	if (filter->selection.demangler &&
	    demangle_all(&cli->demangler, profile_names(profile), &cli->report) < 0)
		return -1;
	return filter_profile(filter, profile, cli->inputs.options.threads, &cli->report);
}

static int filter_stream(struct cli *cli, struct filter *filter)
{
	struct read_ahead ahead;

	if (!filter->selection.demangler)
		return stream_inputs(&cli->inputs, &filter->sink, &cli->report);
	if (read_ahead_open(&ahead, &cli->demangler, &cli->report) < 0)
		return -1;
	int status = stream_inputs(&cli->inputs, &ahead.sink, &cli->report);

	if (status == 0)
		status = read_ahead_release(&ahead, &filter->sink, &cli->report);
	read_ahead_close(&ahead);
	return status;
}

int filter_inputs(struct cli *cli, struct filter *filter, struct class_filter *by_class)
{
	if (by_class->classes)
		filter->next = &by_class->sink;
	if (cli->demangler.style != NAMES_MANGLED &&
	    (filter->selection.keep.given || filter->selection.drop.given))
		filter->selection.demangler = &cli->demangler;
	int status = filter->by_count ? cli_merge(cli, filter_merged, filter)
				      : filter_stream(cli, filter);

	if (status == 0)
		status = filter_finish(filter, &cli->report);
	if (status == 0 && by_class->classes)
		status = filter->met_contexts ? class_filter_finish(by_class, &cli->report)
					      : refuse_without_contexts("the input", &cli->report);
	if (status == 0)
		selection_note_unmatched(&filter->selection, &cli->report);
	return status;
}
