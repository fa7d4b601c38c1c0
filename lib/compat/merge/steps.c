#include "compat/merge/steps.h"

#include "base/list.h"
#include "compat/globals.h"
#include "compat/masker.h"
#include "format/sample/context.h"
#include "ops/rename.h"
#include "ops/selection.h"
#include "profile/adder.h"

static bool has_sample_flag(const struct profile *profile, unsigned flag)
{
	const struct sample_store *store = profile_samples(profile);

	for (size_t i = 0; i < store->functions.count; i++)
		if (details_of(store->functions.items[i]->entries.items)->traits.flags & flag)
			return true;
	return false;
}

static unsigned added_flags(const struct merge_steps *steps)
{
	return (steps->partial ? SAMPLE_PARTIAL : 0U) | (steps->split ? SAMPLE_SPLIT : 0U) |
	       (steps->flow_sensitive ? SAMPLE_FS : 0U);
}

static bool masks(const struct profile *profile, const struct merge_steps *steps)
{
	return steps->last_pass < LAST_PASS &&
	       (steps->flow_sensitive || has_sample_flag(profile, SAMPLE_FS));
}

static int rename_and_mask(const struct profile *old, void *context, struct sink *sink,
			   struct report *report)
{
	const struct merge_steps *steps = context;
	struct masker masker = masker_for(sink, steps->last_pass, (uint16_t)added_flags(steps));
	struct renamer renamer = renamer_for(&masker.sink);
	int status = steps->map ? renamer_add(&renamer, RULE_MAP, steps->map, report) : 0;

	masker.is_flow_sensitive = masks(old, steps);
	if (status == 0)
		status = profile_walk(old, 1, &renamer.sink, report);
	if (status == 0)
		renamer_finish(&renamer, WARNING_NOTE, report);
	renamer_free(&renamer);
	masker_free(&masker);
	return status;
}

/* A function that is known only by hash matches a pattern that is just its name. */
static int add_pattern(struct name_rules *rules, const char *pattern, struct report *report)
{
	if (!pattern || !pattern[0])
		return 0;
	struct name name = name_of(bytes_of_string(pattern));

	name_list_add(&rules->listed, &name, NULL, 0);
	return rules_add_pattern(rules, pattern, report);
}

struct selector {
	struct sink sink;
	struct sink *next;
	const struct merge_steps *steps;
	struct selection selection;
	struct buffer context;
};

/* Patterns see the whole of a context, without its brackets. */
static int select_samples(struct sink *sink, const struct sample_batch *batch,
			  struct report *report)
{
	struct selector *s = (struct selector *)sink;
	struct name name = *name_at(batch->names, batch->key.name);

	if (batch->key.depth) {
		s->context.len = 0;
		put_bare_context(&s->context, batch->key, batch->names);
		name = name_of(buffer_bytes(&s->context));
	}
	return selection_keeps(&s->selection, &name) ? sink_put_samples(s->next, batch, report) : 0;
}

static int select_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct selector *s = (struct selector *)sink;
	bool is_kept = record->type == RECORD_VTNAME ? s->steps->keeps_vtable_names
		       : record->type == RECORD_SYMBOL
			       ? !s->steps->drops_symbols
			       : record_kinds[record->type].family != FAMILY_COUNTERS ||
					 selection_keeps(&s->selection, &record->name);

	return is_kept ? sink_put(s->next, record, report) : 0;
}

static int add_symbol(struct input *in, const char *entry, void *sink)
{
	return sink_put(
		sink,
		&(struct record){ .type = RECORD_SYMBOL, .name = name_of(bytes_of_string(entry)) },
		in->report);
}

static int select_records(const struct profile *old, void *context, struct sink *sink,
			  struct report *report)
{
	const struct merge_steps *steps = context;
	struct selector s = { { .put = select_record, .put_samples = select_samples },
			      sink,
			      .steps = steps };
	bool failed = add_pattern(&s.selection.keep, steps->keep, report) < 0 ||
		      add_pattern(&s.selection.drop, steps->drop, report) < 0 ||
		      profile_walk(old, 1, &s.sink, report) < 0 ||
		      (steps->symbols && read_list(steps->symbols, add_symbol, sink, report) < 0);

	if (!failed)
		selection_note_unmatched(&s.selection, report);
	selection_free(&s.selection);
	buffer_free(&s.context);
	return failed ? -1 : 0;
}

int take_merge_steps(struct profile *profile, const struct merge_steps *steps,
		     struct report *report)
{
	bool changes = steps->map || added_flags(steps) || masks(profile, steps);
	bool selects =
		steps->keep || steps->drop || steps->symbols || steps->drops_symbols ||
		(!steps->keeps_vtable_names && profile_counters(profile)->vtable_names.keys.count);
	struct reshaping reshaping = steps->reshaping;

	/* As in LLVM, it is no error that there are no contexts to merge or nest. */
	if ((reshaping.merge_cold || reshaping.layout == NEST) &&
	    !has_sample_flag(profile, SAMPLE_CS)) {
		reshaping.merge_cold = false;
		reshaping.layout = reshaping.layout == NEST ? KEEP_LAYOUT : reshaping.layout;
	}
	if ((changes && profile_rebuild(profile, rename_and_mask, (void *)steps, report) < 0) ||
	    reshape(profile, &reshaping, report) < 0)
		return -1;
	return selects ? profile_rebuild(profile, select_records, (void *)steps, report) : 0;
}
