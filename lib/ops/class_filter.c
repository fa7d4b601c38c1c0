#include "ops/class_filter.h"

static int hold_context(struct sink *sink, const struct record *record, struct report *report)
{
	struct class_filter *filter = (struct class_filter *)sink;

	if (record->type != RECORD_ALLOC)
		return sink_put(filter->next, record, report);
	uint32_t position = contexts_add(&filter->contexts, 0, record);

	ARRAY_PUSH(filter->positions, position);
	heap_add(&filter->held, &filter->contexts.names, record);
	return 0;
}

struct class_filter class_filter_for(struct sink *next)
{
	return (struct class_filter){ .sink = { .put = hold_context },
				      .next = next,
				      .contexts = { .thresholds = default_thresholds } };
}

static bool keeps(const struct class_filter *filter, const struct heap_context *context)
{
	return filter->classes & 1U << context->sides[0].class;
}

/* clang hints an allocation for all its callers if the contexts that it finds for it agree. */
static void note_widened_hints(const struct class_filter *filter, struct report *report)
{
	enum { KEEPS_COLD = 1, KEEPS_OTHER = 2, DROPS_OTHER = 4 };
	const struct contexts *contexts = &filter->contexts;
	uint8_t *sites = allocate_zeroed(contexts->stacks.frames.count, sizeof *sites);
	size_t count = 0;

	for (size_t i = 0; i < contexts->list.count; i++) {
		const struct heap_context *context = &contexts->list.items[i];

		if (context->stack == NO_STACK)
			continue;
		uint8_t *site = &sites[stack_at(&contexts->stacks, context->stack)->frame];

		if (context->sides[0].class != HEAP_COLD)
			*site |= keeps(filter, context) ? KEEPS_OTHER : DROPS_OTHER;
		else if (keeps(filter, context))
			*site |= KEEPS_COLD;
	}
	for (size_t i = 0; i < contexts->stacks.frames.count; i++)
		count += sites[i] == (KEEPS_COLD | DROPS_OTHER);
	free(sites);
	if (count)
		report_note(
			report,
			"only cold contexts are left of %zu allocation site%s that had others; clang would hint cold for those callers too",
			count, plural(count));
}

int class_filter_finish(struct class_filter *filter, struct report *report)
{
	struct heap_site *sites = filter->held.sites.items;
	size_t count = 0;

	if (!filter->positions.count)
		return 0;
	for (size_t i = 0; i < filter->positions.count; i++)
		if (keeps(filter, &filter->contexts.list.items[filter->positions.items[i]]))
			sites[count++] = sites[i];
	contexts_note_disputed(&filter->contexts, report);
	note_widened_hints(filter, report);
	return put_sites(sites, count, &filter->held.stacks, &filter->contexts.names, NULL,
			 filter->next, report);
}

void class_filter_free(struct class_filter *filter)
{
	contexts_free(&filter->contexts);
	heap_free(&filter->held);
	free(filter->positions.items);
}
