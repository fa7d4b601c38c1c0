#include "ops/contexts.h"

#include "ops/standard_library.h"

/* Between records of one size, clang prefers the one that gives no hint. */
static bool overrules(uint64_t bytes, enum heap_class class, const struct context_use *use)
{
	if (!use->classes || bytes != use->largest)
		return bytes >= use->largest;
	return class != use->class && (class == HEAP_NOT_COLD || use->class == HEAP_COLD);
}

static void add_use(struct context_use *use, const struct mib *mib, enum heap_class class)
{
	uint64_t bytes = mib->values[MIB_TOTAL_SIZE];

	if (overrules(bytes, class, use)) {
		use->class = class;
		use->largest = bytes;
		use->lifetime = mib_lifetime(mib);
		use->density = mib_density(mib);
		use->has_density = mib->fields & MIB_BIT(MIB_TOTAL_LIFETIME_DENSITY);
	}
	use->classes |= 1U << class;
	use->bytes = saturating_add(use->bytes, bytes);
	use->blocks = saturating_add(use->blocks, mib->values[MIB_ALLOC_COUNT]);
}

static stack_id add_stack(struct contexts *contexts, const struct record *record)
{
	size_t depth = record->frame_count;

	contexts->frames.count = 0;
	for (size_t i = 0; i < depth; i++) {
		ARRAY_PUSH(contexts->frames, record->frames[i]);
		contexts->frames.items[i].inlined = false;
	}
	return stacks_add(&contexts->stacks, contexts->frames.items, depth, &contexts->names);
}

uint32_t contexts_add(struct contexts *contexts, int side, const struct record *record)
{
	size_t depth = record->frame_count;
	stack_id stack = add_stack(contexts, record);
	uint32_t position = keyset_add(&contexts->positions, stack);

	if (position == contexts->list.count)
		ARRAY_PUSH(contexts->list, (struct heap_context){ .stack = stack });
	struct context_use *use = &contexts->list.items[position].sides[side];
	uint64_t owner = name_hash(&record->name);

	/* `only` lines repeat a record for the functions around an inlined one. The innermost counts. */
	if (!use->classes || (owner != use->owner && depth &&
			      names_equal(&record->name, &record->frames[depth - 1].name)))
		*use = (struct context_use){ .owner = owner };
	if (owner == use->owner)
		add_use(use, record->mib, mib_class_at(record->mib, &contexts->thresholds));
	return position;
}

enum heap_class contexts_class(struct contexts *contexts, const struct record *record)
{
	uint32_t position = keyset_find(&contexts->positions, add_stack(contexts, record));

	return contexts->list.items[position].sides[0].class;
}

struct gatherer {
	struct sink sink;
	struct contexts *contexts;
	int side;
	bool has_any;
};

static int gather(struct sink *sink, const struct record *record, struct report *report)
{
	struct gatherer *gatherer = (struct gatherer *)sink;

	(void)report;
	if (record->type == RECORD_ALLOC) {
		contexts_add(gatherer->contexts, gatherer->side, record);
		gatherer->has_any = true;
	}
	return 0;
}

bool contexts_gather(struct contexts *contexts, int side, const struct profile *profile)
{
	const struct heap_store *heap = profile_heap(profile);
	struct gatherer gatherer = { { .put = gather }, contexts, side, false };

	if (heap->sites.count)
		put_sites(heap->sites.items, heap->sites.count, &heap->stacks,
			  profile_names(profile), NULL, &gatherer.sink, NULL);
	return gatherer.has_any;
}

int contexts_add_profile(struct contexts *contexts, int side, const struct profile *profile,
			 const char *what, struct report *report)
{
	return contexts_gather(contexts, side, profile) ? 0 : refuse_without_contexts(what, report);
}

int refuse_without_contexts(const char *what, struct report *report)
{
	return report_fatal(report,
			    "%s has no heap contexts; they come from a build with -fmemory-profile",
			    what);
}

static int compare_sizes(const void *left, const void *right)
{
	const struct heap_context *a = left;
	const struct heap_context *b = right;
	int order = COMPARE(max_u64(b->sides[0].bytes, b->sides[1].bytes),
			    max_u64(a->sides[0].bytes, a->sides[1].bytes));

	return order ? order : COMPARE(a->rank, b->rank);
}

void contexts_sort(struct contexts *contexts)
{
	uint32_t *ranks = stacks_rank(&contexts->stacks);

	for (size_t i = 0; i < contexts->list.count; i++) {
		struct heap_context *context = &contexts->list.items[i];

		context->rank = context->stack == NO_STACK ? UINT32_MAX : ranks[context->stack];
	}
	free(ranks);
	ARRAY_SORT(contexts->list, compare_sizes);
}

static bool is_disputed(const struct context_use *use)
{
	return use->classes & 1U << HEAP_COLD && use->classes != 1U << HEAP_COLD;
}

void contexts_note_disputed(const struct contexts *contexts, struct report *report)
{
	size_t count = 0;

	for (size_t i = 0; i < contexts->list.count; i++)
		count += is_disputed(&contexts->list.items[i].sides[0]) ||
			 is_disputed(&contexts->list.items[i].sides[1]);
	if (count)
		report_note(
			report,
			"for %zu context%s only some records are cold; as in clang 22, the one with the most bytes decides",
			count, plural(count));
}

double contexts_keep_changed(struct contexts *contexts, struct report *report)
{
	size_t changed = 0;
	size_t same = 0;
	size_t unmatched = 0;

	for (size_t i = 0; i < contexts->list.count; i++) {
		const struct context_use *sides = contexts->list.items[i].sides;

		if (sides[0].class != sides[1].class)
			contexts->list.items[changed++] = contexts->list.items[i];
		else if (sides[0].classes && sides[1].classes)
			same++;
		else
			unmatched++;
	}
	contexts->list.count = changed;
	if (unmatched)
		report_note(report, "left out %zu notcold context%s that only one profile has",
			    unmatched, plural(unmatched));
	return same ? (double)same / (double)(same + changed) : 0;
}

static void take_frames(struct contexts *contexts, stack_id stack, uint64_t most, bool takes_all)
{
	for (; stack != NO_STACK && contexts->frames.count < most;
	     stack = stack_at(&contexts->stacks, stack)->outer) {
		const struct heap_frame *kept = innermost_frame(&contexts->stacks, stack);
		struct frame frame = { .name = name_table_resolve(&contexts->names, kept->function),
				       .line = kept->line,
				       .column = kept->column };

		if (takes_all || !is_in_standard_library(&frame.name))
			ARRAY_PUSH(contexts->frames, frame);
	}
}

const frame_list *context_frames(struct contexts *contexts, const struct heap_context *context,
				 uint64_t most)
{
	contexts->frames.count = 0;
	take_frames(contexts, context->stack, most, false);
	if (!contexts->frames.count)
		take_frames(contexts, context->stack, most, true);
	return &contexts->frames;
}

void contexts_free(struct contexts *contexts)
{
	free(contexts->list.items);
	stacks_free(&contexts->stacks);
	name_table_free(&contexts->names);
	keyset_free(&contexts->positions);
	free(contexts->frames.items);
}
