#include "compat/merge/steps.h"

#include "base/list.h"
#include "format/sample/context.h"
#include "ops/rename.h"
#include "ops/selection.h"

/* Cuts the discriminators of a sample profile. */
struct masker {
	struct sink sink;
	struct sink *next;
	uint32_t mask;
	frame_list frames;
};

static int mask_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct masker *masker = (struct masker *)sink;
	struct record masked = *record;

	masker->frames.count = 0;
	ARRAY_APPEND(masker->frames, record->frames, record->frame_count);
	for (size_t i = record->own_frame; i < record->frame_count; i++)
		masker->frames.items[i].column &= masker->mask;
	masked.frames = masker->frames.items;
	if (record->type != RECORD_SAMPLE)
		masked.location &= location_of(UINT32_MAX, masker->mask);
	return sink_put(masker->next, &masked, report);
}

static bool is_flow_sensitive(const struct profile *profile)
{
	const struct sample_store *store = &profile->samples;

	for (size_t i = 0; i < store->functions.count; i++)
		if (details_of(store->functions.items[i]->entries.items)->traits.flags & SAMPLE_FS)
			return true;
	return false;
}

/* What then coincides is added up, so these steps make a new profile. */
static int rename_and_mask(struct profile **profile, const struct merge_steps *steps,
			   unsigned threads, struct report *report)
{
	enum { BASE_BITS = 8, PASS_BITS = 6 };
	static struct profile changed;
	bool masks = steps->last_pass < LAST_PASS && is_flow_sensitive(*profile);
	struct profile_adder adder = profile_adder(&changed, NULL, 0);
	struct masker masker = { .sink = { .put = mask_record },
				 .next = &adder.sink,
				 .mask = UINT32_MAX >>
					 (32 - BASE_BITS - PASS_BITS * steps->last_pass) };
	struct renamer renamer = renamer_for(masks ? &masker.sink : &adder.sink);

	if (!masks && !steps->map)
		return 0;
	int status = steps->map ? renamer_add(&renamer, RULE_MAP, steps->map, report) : 0;

	profile_init(&changed);
	if (status == 0)
		status = profile_walk(*profile, threads, &renamer.sink, report);
	adder_unlock(&adder);
	renamer_free(&renamer);
	free(masker.frames.items);
	profile_reset(*profile);
	*profile = &changed;
	changed.kinds.warned_of_schemes = true;
	return status < 0 ? -1 : profile_finish(&changed, report);
}

/* A function that is known only by hash matches a pattern that is just its name. */
static int add_pattern(struct name_rules *rules, const char *pattern, struct report *report)
{
	if (!pattern || !pattern[0])
		return 0;
	struct name name = name_of(bytes_of_string(pattern));

	name_table_add(&rules->listed, &name);
	return rules_add_pattern(rules, pattern, report);
}

/* Patterns see the whole of a context, without its brackets. */
static void select_samples(struct profile *profile, struct selection *selection)
{
	struct sample_store kept = { 0 };
	struct buffer context = { 0 };

	for (size_t i = 0; i < profile->samples.functions.count; i++) {
		const struct sample_function *function = profile->samples.functions.items[i];
		struct name name = *name_at(&profile->names, function->key.name);

		if (function->key.depth) {
			context.len = 0;
			put_bare_context(&context, function->key, &profile->names);
			name = name_of(buffer_bytes(&context));
		}
		if (selection_keeps(selection, &name))
			samples_add_trees(&kept, function->key, range_of(&function->entries));
	}
	samples_replace(&profile->samples, &kept);
	buffer_free(&context);
}

static int select_functions(struct profile *profile, const struct merge_steps *steps,
			    struct report *report)
{
	struct selection selection = { 0 };
	int status = add_pattern(&selection.keep, steps->keep, report) < 0
			     ? -1
			     : add_pattern(&selection.drop, steps->drop, report);

	if (status == 0 && (selection.keep.given || selection.drop.given)) {
		for (name_id id = 0; id < name_table_size(&profile->names); id++)
			if (funcs_named(&profile->counters, id) &&
			    !selection_keeps(&selection, name_at(&profile->names, id)))
				counters_drop(&profile->counters, id);
		select_samples(profile, &selection);
	}
	selection_free(&selection);
	return status;
}

static int add_symbol(struct input *in, const char *entry, void *context)
{
	struct profile *profile = context;
	struct record symbol = { .type = RECORD_SYMBOL, .name = name_of(bytes_of_string(entry)) };

	(void)in;
	samples_add(&profile->samples, &profile->names, &symbol);
	return 0;
}

int take_merge_steps(struct profile **profile, const struct merge_steps *steps, unsigned threads,
		     struct report *report)
{
	samples_set_flags(&(*profile)->samples,
			  (steps->partial ? SAMPLE_PARTIAL : 0U) |
				  (steps->split ? SAMPLE_SPLIT : 0U) |
				  (steps->flow_sensitive ? SAMPLE_FS : 0U),
			  0);
	if (rename_and_mask(profile, steps, threads, report) < 0 ||
	    reshape(*profile, &steps->reshaping, report) < 0 ||
	    select_functions(*profile, steps, report) < 0)
		return -1;
	if (!steps->keeps_vtable_names)
		keyset_free(&(*profile)->counters.vtable_names);
	if (steps->drops_symbols)
		keyset_free(&(*profile)->samples.symbols);
	return steps->symbols ? read_list(steps->symbols, add_symbol, *profile, report) : 0;
}
