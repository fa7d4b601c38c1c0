/*
 * Between lines and records. A stack falls into groups: a frame, and those inlined into it. LLVM
 * stores a context under each function of its innermost group, and each group as a call site
 * under each of its functions, except for the frame that allocates.
 */
#include "format/heap/data.h"

#include "base/keyset.h"
#include "base/threads.h"
#include "model/meter.h"

/* Sets of the frames of a group, under whose functions it is a call site. */
enum { OUTER_FRAMES = 1, INNERMOST_FRAME = 2, ALL_FRAMES = OUTER_FRAMES | INNERMOST_FRAME };

/* The call sites that contexts imply. */
struct implied {
	ARRAY(uint8_t) owners; /* such a set, by the id of a group as a stack of its own */
	ARRAY(uint8_t) ends; /* such a set for a stack's innermost group, by the id of the stack */
	ARRAY(uint32_t) group; /* scratch: frames, innermost first */
};

/* List the frames of the innermost group. Returns the rest of the stack. */
static stack_id take_group(struct implied *implied, const struct stack_table *stacks,
			   stack_id stack)
{
	implied->group.count = 0;
	for (bool inlined = true; inlined && stack != NO_STACK;
	     stack = stack_at(stacks, stack)->outer) {
		ARRAY_PUSH(implied->group, stack_at(stacks, stack)->frame);
		inlined = stack_at(stacks, stack)->group > 1;
	}
	return stack;
}

/* The group in `implied`, as a stack of its own. */
static stack_id group_as_stack(const struct implied *implied, struct stack_table *stacks)
{
	stack_id group = NO_STACK;

	for (size_t i = implied->group.count; i-- > 0;)
		group = stacks_push(stacks, group, implied->group.items[i]);
	return group;
}

static void note_context(struct implied *implied, stack_id stack)
{
	ARRAY_EXTEND(implied->ends, (size_t)stack + 1);
	implied->ends.items[stack] = OUTER_FRAMES;
}

enum { SHORT_GROUP = 3, AHEAD = 32 };

/* Is the group in `implied` the same as `latest`, which it then replaces? */
static bool recurs(const struct implied *implied, uint32_t latest[SHORT_GROUP])
{
	bool same = true;

	if (implied->group.count > SHORT_GROUP)
		return false;
	for (size_t i = 0; i < SHORT_GROUP; i++) {
		uint32_t frame = i < implied->group.count ? implied->group.items[i] + 1 : 0;

		same &= latest[i] == frame;
		latest[i] = frame;
	}
	return same;
}

/* After all contexts are noted. A stack's outer part has a lower id, so one pass will do. */
static void imply_calls(struct implied *implied, struct stack_table *stacks)
{
	/* Groups recur, so the latest short one that each frame was innermost in is remembered. */
	uint32_t (*latest)[SHORT_GROUP] = allocate_zeroed(stacks->frames.count, sizeof *latest);
	ARRAY(stack_id) novel = { 0 };

	for (stack_id stack = (stack_id)implied->ends.count; stack-- > 0;) {
		uint8_t owners = implied->ends.items[stack];

		if (stack >= AHEAD)
			memory_prefetch(latest[stack_at(stacks, stack - AHEAD)->frame]);
		if (!owners)
			continue;
		stack_id outer = take_group(implied, stacks, stack);

		if (outer != NO_STACK)
			implied->ends.items[outer] = ALL_FRAMES;
		if (owners != ALL_FRAMES || !recurs(implied, latest[implied->group.items[0]]))
			ARRAY_PUSH(novel, stack);
	}
	for (size_t i = 0; i < novel.count; i++) {
		if (i + AHEAD < novel.count) {
			memory_prefetch(stack_at(stacks, novel.items[i + AHEAD]));
			take_group(implied, stacks, novel.items[i + AHEAD / 2]);
			stacks_prefetch_push(stacks, NO_STACK,
					     implied->group.items[implied->group.count - 1]);
		}
		take_group(implied, stacks, novel.items[i]);
		stack_id group = group_as_stack(implied, stacks);

		ARRAY_EXTEND(implied->owners, (size_t)group + 1);
		implied->owners.items[group] |= implied->ends.items[novel.items[i]];
	}
	free(novel.items);
	free(latest);
}

/* The frames of `group` under whose functions it is an implied call site, as a stack. */
static stack_id implied_owners(const struct implied *implied, const struct stack_table *stacks,
			       stack_id group)
{
	uint8_t owners = group < implied->owners.count ? implied->owners.items[group] : 0;

	if (!owners)
		return NO_STACK;
	return owners == ALL_FRAMES ? group : stack_at(stacks, group)->outer;
}

static void implied_free(struct implied *implied)
{
	free(implied->owners.items);
	free(implied->ends.items);
	free(implied->group.items);
}

static uint64_t group_function(const struct implied *implied, const struct stack_table *stacks,
			       size_t i)
{
	return stacks->frames.items[implied->group.items[i]].function;
}

static void expand_site(struct heap_data *data, struct implied *implied, struct heap_site site)
{
	if (site.traits.only) {
		site.traits.only = false;
		ARRAY_PUSH(data->sites, site);
		return;
	}
	take_group(implied, &data->stacks, site.stack);
	for (size_t i = 0; i < implied->group.count; i++) {
		site.function = group_function(implied, &data->stacks, i);
		ARRAY_PUSH(data->sites, site);
	}
	if (!site.is_call)
		note_context(implied, site.stack);
}

/* One call site for sites[0..count), which differ only in their callees. */
static struct heap_site unite_calls(const struct heap_site *sites, size_t count,
				    struct arena *arena)
{
	struct heap_site site = sites[0];
	struct keyset callees = { 0 };

	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < sites[i].word_count; j++)
			keyset_add(&callees, sites[i].words[j]);
	site.words = arena_copy(arena, callees.keys.items, callees.keys.count * sizeof *site.words);
	site.word_count = (uint32_t)callees.keys.count;
	keyset_free(&callees);
	return site;
}

static void list_records(struct heap_data *data)
{
	struct heap_site *sites = data->sites.items;
	size_t kept = 0;

	for (size_t i = 0, end; i < data->sites.count; i = end) {
		for (end = i + 1; end < data->sites.count && sites[i].is_call &&
				  sites[end].is_call && sites[end].function == sites[i].function &&
				  sites[end].stack == sites[i].stack;)
			end++;
		if (!kept || sites[kept - 1].function != sites[i].function)
			ARRAY_PUSH(data->records,
				   (struct heap_record){ sites[i].function, kept, 0, 0 });
		data->records.items[data->records.count - 1].call_count += sites[i].is_call;
		data->records.items[data->records.count - 1].alloc_count += !sites[i].is_call;
		sites[kept++] =
			sites[i].is_call ? unite_calls(sites + i, end - i, &data->arena) : sites[i];
	}
	data->sites.count = kept;
}

void expand_records(struct heap_data *data, const site_list *sites,
		    const struct stack_table *stacks)
{
	struct implied implied = { 0 };

	data->stacks = stacks_copy(stacks);
	for (size_t i = 0; i < sites->count; i++)
		expand_site(data, &implied, sites->items[i]);
	imply_calls(&implied, &data->stacks);
	for (stack_id group = 0; group < implied.owners.count; group++)
		for (stack_id s = implied_owners(&implied, &data->stacks, group); s != NO_STACK;
		     s = stack_at(&data->stacks, s)->outer)
			ARRAY_PUSH(data->sites,
				   (struct heap_site){
					   .function = innermost_frame(&data->stacks, s)->function,
					   .stack = group,
					   .is_call = true });
	implied_free(&implied);
	sort_sites(&data->sites, &data->stacks);
	list_records(data);
}

/* Finds the original sites, from which expand_records would make the records. */
struct collapser {
	struct heap_data *data;
	struct implied implied;
	struct keyset calls; /* those that are stored */
	bool stores_implied;
	site_list originals;
	struct spelled_frame *spellings; /* null, or by frame */
	ARRAY(struct heap_site) copies;  /* sites that may be copies of one another */
	ARRAY(size_t) unclaimed; /* at a function's first copy, how many it has left; then a 0 */
	/* Null, or by stack: the frames whose implied call sites are not stored. */
	uint8_t *lacking;
};

/* A context that came without the call sites that it implies must not gain them. */
static bool lacks_calls(const struct collapser *c, const struct heap_site *site)
{
	return c->lacking && !site->is_call && c->lacking[site->stack] & OUTER_FRAMES;
}

static int compare_originals(const struct heap_site *a, const struct heap_site *b)
{
	return a->stack != b->stack ? COMPARE(a->stack, b->stack) : compare_site_contents(a, b);
}

static int compare_copies(const void *left, const void *right)
{
	const struct heap_site *a = left;
	const struct heap_site *b = right;
	int order = compare_originals(a, b);

	return order ? order : COMPARE(a->function, b->function);
}

static void keep_original(struct collapser *c, struct heap_site site, bool only)
{
	site.traits = c->data->traits;
	site.traits.only = only;
	if (!only)
		site.function = innermost_frame(&c->data->stacks, site.stack)->function;
	if (!only && !site.is_call)
		note_context(&c->implied, site.stack);
	ARRAY_PUSH(c->originals, site);
}

/* How many of the copies are left for the function of frame `i` of the group. */
static size_t *unclaimed_for(struct collapser *c, const struct heap_site *copies, size_t count,
			     size_t i)
{
	uint64_t function = group_function(&c->implied, &c->data->stacks, i);

	return &c->unclaimed.items[find_first_site(copies, count, function)];
}

/* Take a copy for each frame of the innermost group, if they are all there. */
static bool claim_group(struct collapser *c, const struct heap_site *copies, size_t count)
{
	size_t claimed = 0;

	take_group(&c->implied, &c->data->stacks, copies->stack);
	for (; claimed < c->implied.group.count; claimed++) {
		size_t *left = unclaimed_for(c, copies, count, claimed);

		if (*left == 0)
			break;
		*left -= !copies->is_call;
	}
	if (claimed == c->implied.group.count)
		return true;
	while (claimed--)
		*unclaimed_for(c, copies, count, claimed) += !copies->is_call;
	return false;
}

/* Repeats of a context count; those of a call site do not. */
static void collapse_copies(struct collapser *c, const struct heap_site *copies, size_t count)
{
	c->unclaimed.count = 0;
	ARRAY_EXTEND(c->unclaimed, count + 1);
	for (size_t i = 0, first = 0; i < count; i++) {
		first = copies[i].function == copies[first].function ? first : i;
		c->unclaimed.items[first] += first == i || !copies->is_call;
	}
	for (bool more = !lacks_calls(c, copies); more && claim_group(c, copies, count);
	     more = !copies->is_call) {
		keep_original(c, *copies, false);
		for (size_t i = 0; copies->is_call && i < c->implied.group.count; i++)
			*unclaimed_for(c, copies, count, i) = 0;
	}
	for (size_t i = 0; i < count; i++)
		for (; c->unclaimed.items[i]; c->unclaimed.items[i]--)
			keep_original(c, copies[i], true);
}

static bool is_implied(const struct collapser *c, const struct heap_site *call)
{
	const struct stack_table *stacks = &c->data->stacks;
	stack_id owner =
		call->word_count ? NO_STACK : implied_owners(&c->implied, stacks, call->stack);

	while (owner != NO_STACK && innermost_frame(stacks, owner)->function != call->function)
		owner = stack_at(stacks, owner)->outer;
	return owner != NO_STACK;
}

static void collapse_sites(struct collapser *c, bool calls)
{
	c->copies.count = 0;
	for (size_t i = 0; i < c->data->sites.count; i++) {
		const struct heap_site *site = &c->data->sites.items[i];

		if (i + AHEAD < c->data->sites.count && site[AHEAD].is_call == calls)
			memory_prefetch(stack_at(&c->data->stacks, site[AHEAD].stack));
		if (i + AHEAD < c->data->sites.count && site[AHEAD / 2].is_call == calls)
			memory_prefetch(innermost_frame(&c->data->stacks, site[AHEAD / 2].stack));
		if (site->is_call != calls || (calls && is_implied(c, site)))
			continue;
		const struct heap_frame *frame = innermost_frame(&c->data->stacks, site->stack);

		if (calls || frame->inlined || frame->function != site->function)
			ARRAY_PUSH(c->copies, *site);
		else
			keep_original(c, *site, lacks_calls(c, site));
	}
	ARRAY_SORT(c->copies, compare_copies);
	for (size_t first = 0, end = 0; first < c->copies.count; first = end) {
		while (end < c->copies.count &&
		       compare_originals(&c->copies.items[first], &c->copies.items[end]) == 0)
			end++;
		collapse_copies(c, c->copies.items + first, end - first);
	}
}

static bool is_stored(const struct collapser *c, uint64_t function, stack_id group)
{
	return keyset_find(&c->calls, index_pair(function, group)) != NO_KEY;
}

static bool stores_implied(const struct collapser *c)
{
	const struct stack_table *stacks = &c->data->stacks;

	for (stack_id group = 0; group < c->implied.owners.count; group++)
		for (stack_id s = implied_owners(&c->implied, stacks, group); s != NO_STACK;
		     s = stack_at(stacks, s)->outer)
			if (!is_stored(c, innermost_frame(stacks, s)->function, group))
				return false;
	return true;
}

static void mark_lacking(struct collapser *c)
{
	struct stack_table *stacks = &c->data->stacks;

	c->lacking = allocate_zeroed(stacks->nodes.count, sizeof *c->lacking);
	for (stack_id stack = 0; stack < c->implied.ends.count; stack++) {
		if (!c->implied.ends.items[stack])
			continue;
		stack_id outer = take_group(&c->implied, stacks, stack);
		stack_id group = group_as_stack(&c->implied, stacks);

		if (outer != NO_STACK && c->lacking[outer])
			c->lacking[stack] = OUTER_FRAMES;
		for (size_t i = 0; i < c->implied.group.count; i++)
			if (!is_stored(c, group_function(&c->implied, stacks, i), group))
				c->lacking[stack] |= i ? OUTER_FRAMES : INNERMOST_FRAME;
	}
}

/* In this and the next, step 0 finds originals while step 1 checks the stored call sites. */
static void find_contexts(size_t step, void *context)
{
	struct collapser *c = context;
	const site_list *sites = &c->data->sites;
	struct keyset calls = { 0 }; /* local, so that the threads share no cache line */

	if (step == 0) {
		collapse_sites(c, false);
		imply_calls(&c->implied, &c->data->stacks);
		return;
	}
	for (size_t i = 0; i < sites->count; i++)
		if (sites->items[i].is_call)
			keyset_add(&calls,
				   index_pair(sites->items[i].function, sites->items[i].stack));
	c->calls = calls;
}

static void find_calls(size_t step, void *context)
{
	struct collapser *c = context;

	if (step == 0)
		collapse_sites(c, true);
	else
		c->stores_implied = stores_implied(c);
}

/* LLVM's files have every call site that their contexts imply, so that is tried first. */
static void find_originals(struct collapser *c)
{
	unsigned threads = threads_for(c->data->sites.count, c->data->threads);

	share_out(2, threads, find_contexts, c);
	share_out(2, threads, find_calls, c);
	if (!c->stores_implied) {
		mark_lacking(c);
		implied_free(&c->implied);
		c->implied = (struct implied){ 0 };
		c->originals.count = 0;
		find_contexts(0, c);
		find_calls(0, c);
	}
	keyset_free(&c->calls);
}

enum { SITES_IN_PIECE = 256 };

static int put_originals(const void *context, size_t piece, struct sink *sink,
			 struct report *report)
{
	const struct collapser *c = context;
	size_t first = piece * SITES_IN_PIECE;

	return put_sites(c->originals.items + first,
			 (size_t)min_u64(SITES_IN_PIECE, c->originals.count - first),
			 &c->data->stacks, &c->data->names,
			 sink->takes_spelled_frames ? c->spellings : NULL, sink, report);
}

/* What a meter would charge for them, or 0 if it has to find out. */
static uint64_t cost_of_originals(const struct collapser *c)
{
	uint64_t sum = 0;

	for (size_t i = 0; !name_table_size(&c->data->names) && i < c->originals.count; i++) {
		const struct heap_site *site = &c->originals.items[i];
		const struct stack_node *node = stack_at(&c->data->stacks, site->stack);
		uint64_t cost = hashed_stack_cost(site->is_call ? site->word_count : 0, node->depth,
						  node->group);

		if (!cost)
			return 0;
		sum += cost;
	}
	return sum;
}

int heap_data_put(struct heap_data *data, struct sink *sink, struct report *report)
{
	struct collapser c = { .data = data };

	find_originals(&c);
	if (sink->put_pieces && c.originals.count > SITES_IN_PIECE)
		c.spellings = stacks_spell_frames(&data->stacks, &data->names);
	struct pieces pieces = { (c.originals.count + SITES_IN_PIECE - 1) / SITES_IN_PIECE,
				 put_originals, &c, cost_of_originals(&c) };
	int status = sink_put_pieces(sink, &pieces, report);

	for (size_t i = 0; i < data->accesses.records.count && status == 0; i++)
		status = sink_put(sink, &data->accesses.records.items[i], report);
	implied_free(&c.implied);
	free(c.originals.items);
	free(c.copies.items);
	free(c.unclaimed.items);
	free(c.lacking);
	free(c.spellings);
	return status;
}

void heap_data_free(struct heap_data *data)
{
	free(data->records.items);
	free(data->sites.items);
	stacks_free(&data->stacks);
	accesses_free(&data->accesses);
	name_table_free(&data->names);
	arena_free(&data->arena);
	*data = (struct heap_data){ 0 };
}
