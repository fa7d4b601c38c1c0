#include "ops/supplement.h"

#include "profile/adder.h"
#include "profile/sample_view.h"

/* How far above a threshold scaling puts the largest counter. */
enum { HEADROOM = 3 };

struct thresholds {
	uint64_t hot, cold;
};

/* A name of the sample profile, and what was sampled under it. */
struct match {
	const struct func *func; /* or null */
	bool ambiguous;          /* several static functions would have this name */
	bool sampled;
	uint64_t entries, peak;
};

/* Of several hashes or numbers of counters under one name, the samples could be of any. */
static const struct func *only_func(const struct profile *counters, name_id name)
{
	const struct func *only = NULL;

	for (const struct func *func = funcs_named(profile_counters(counters), name); func;
	     func = func->next) {
		if (!func->arrays)
			continue;
		if (only || func->arrays->longer)
			return NULL;
		only = func;
	}
	return only;
}

/* Was the sampled program built with -funique-internal-linkage-names? */
static bool has_unique_names(const struct sample_view *view, const struct name_table *names)
{
	for (size_t i = 0; i < view->tops.count; i++) {
		struct bytes text = name_at(names, view->tops.items[i].key.name)->text;

		if (bytes_find(text, UNIQUE_MARK) < text.len)
			return true;
	}
	return view->traits.flags & SAMPLE_UNIQ;
}

/* That option's suffix: the MD5 of the file's name, as one big-endian number in decimal. */
static void put_unique_suffix(struct buffer *out, struct bytes file)
{
	unsigned char number[MD5_SIZE];
	unsigned char digits[3 * MD5_SIZE];
	size_t first = sizeof digits;

	md5_digest(file.data, file.len, number);
	for (bool more = true; more;) {
		unsigned rest = 0;

		more = false;
		for (size_t i = 0; i < MD5_SIZE; i++) {
			rest = rest << 8 | number[i];
			number[i] = (unsigned char)(rest / 10);
			rest %= 10;
			more |= number[i] != 0;
		}
		digits[--first] = (unsigned char)('0' + rest);
	}
	put_string(out, UNIQUE_MARK);
	put_bytes(out, bytes_of(digits + first, sizeof digits - first));
}

/* The symbol of the static function "file;f" in a program built with that option, or without. */
static struct name static_symbol(struct bytes text, size_t separator, bool unique,
				 struct buffer *scratch)
{
	struct bytes symbol = bytes_after(text, separator + 1);
	size_t mark = bytes_find(symbol, UNIQUE_MARK);

	if (!unique)
		return name_of(bytes_of(symbol.data, mark));
	if (mark < symbol.len)
		return name_of(symbol);
	scratch->len = 0;
	put_bytes(scratch, symbol);
	put_unique_suffix(scratch, bytes_of(text.data, separator));
	return name_of(buffer_bytes(scratch));
}

/* A function that has the very name goes before static ones, in whatever order they come. */
static void offer_static(struct match *match, const struct func *func, const struct name *symbol,
			 const struct name_table *names)
{
	if (match->func && names_equal(name_at(names, match->func->name), symbol))
		return;
	match->ambiguous |= match->func != NULL;
	match->func = match->ambiguous ? NULL : func;
}

/* By the ids of `sampled`. No function is matched twice. */
static struct match *match_names(const struct profile *counters, const struct name_table *sampled,
				 bool unique)
{
	struct match *matches = allocate_zeroed(name_table_size(sampled), sizeof *matches);
	struct buffer scratch = { 0 };

	for (name_id id = 0; id < name_table_size(profile_names(counters)); id++) {
		const struct func *func = only_func(counters, id);

		if (!func)
			continue;
		const struct name *name = name_at(profile_names(counters), id);
		size_t separator = name->text.len ? new_static_separator(name->text) : 0;
		name_id found = name_table_find(sampled, name);

		if (found != NO_NAME) {
			matches[found] = (struct match){ .func = func };
		} else if (separator < name->text.len) {
			struct name symbol = static_symbol(name->text, separator, unique, &scratch);

			found = name_table_find(sampled, &symbol);
			if (found != NO_NAME)
				offer_static(&matches[found], func, &symbol,
					     profile_names(counters));
		}
	}
	buffer_free(&scratch);
	return matches;
}

/* An inlined function with no counters of its own was inlined before the counting, too. */
static void credit(struct match *matches, struct match *caller, const struct sample_entry *node,
		   bool has_contexts)
{
	struct match *own = &matches[node->name];
	struct match *owner = own->func ? own : caller;

	owner->sampled = true;
	if (own->func || own->ambiguous)
		owner->entries =
			saturating_add(owner->entries, has_contexts && details_of(node)->head
							       ? details_of(node)->head
							       : estimate_entries(node));
	EACH_ENTRY (entry, children_of(node)) {
		if (entry->kind == ENTRY_LINE)
			owner->peak = max_u64(owner->peak, entry->count);
		else if (entry->kind == ENTRY_NODE)
			credit(matches, owner, entry, has_contexts);
	}
}

static struct thresholds thresholds_of(const struct cutoff cutoffs[CUTOFFS])
{
	return (struct thresholds){ cutoffs[HOT_CUTOFF].least, cutoffs[COLD_CUTOFF].least };
}

/* Unlike the summary in a file, this takes in the context-sensitive counters. */
static struct thresholds counter_thresholds(const struct counter_store *store)
{
	struct summary summary = { 0 };
	struct cutoff cutoffs[CUTOFFS];

	for (size_t name = 0; name < store->by_name.count; name++)
		for (const struct func *func = funcs_named(store, name); func; func = func->next)
			for (const struct counter_array *s = func->arrays; s; s = s->longer)
				for (size_t i = 0;
				     s->traits.pseudo_count == NOT_PSEUDO && i < s->length; i++)
					summary_add(&summary, s->counters[i]);
	summary_cutoffs(&summary, cutoffs);
	summary_free(&summary);
	return thresholds_of(cutoffs);
}

/* What becomes of the functions of one name: nothing, if it is zeroed. */
struct change {
	const struct func *func;
	enum pseudo_count pseudo_count;
	struct fraction factor;
};

/* Counters that are mostly zero say little of the branches, and get a pseudo count. */
static struct change warm_up(const struct func *func, enum pseudo_count pseudo_count,
			     struct thresholds counted, const struct supplementing *how)
{
	const struct counter_array *array = func->arrays;
	uint64_t goal = saturating_multiply(pseudo_count == PSEUDO_HOT ? counted.hot : counted.cold,
					    HEADROOM);
	uint64_t largest = 0;
	size_t zeros = 0;

	for (size_t i = 0; i < array->length; i++) {
		largest = max_u64(largest, array->counters[i]);
		zeros += array->counters[i] == 0;
	}
	if (array->traits.pseudo_count != NOT_PSEUDO || array->length < how->least_counters ||
	    largest > counted.cold)
		return (struct change){ 0 };
	if (largest == 0 || zeros > multiply_fraction(array->length, how->zero_share, NULL))
		return (struct change){ func, pseudo_count, { 1, 1 } };
	return (struct change){ func, NOT_PSEUDO, { max_u64(goal, largest), largest } };
}

struct changer {
	struct sink sink;
	struct sink *next;
	const struct name_table *names;
	struct change *changes; /* by name id */
	ARRAY(uint64_t) counters;
};

/* Unlike prof-scale, this rounds down, as LLVM does. */
static int change_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct changer *c = (struct changer *)sink;
	struct record changed = *record;
	const struct change *change =
		record_kinds[record->type].family == FAMILY_COUNTERS
			? &c->changes[name_table_find(c->names, &record->name)]
			: NULL;

	if (!change || !change->func || change->func->hash != record->hash)
		return sink_put(c->next, record, report);
	c->counters.count = 0;
	for (size_t i = 0; i < record->counter_count; i++)
		ARRAY_PUSH(c->counters,
			   multiply_fraction(record->counters[i], change->factor, NULL));
	changed.counters = c->counters.items;
	changed.count = multiply_fraction(record->count, change->factor, NULL);
	if (record->type == RECORD_FUNC)
		changed.traits.pseudo_count = (uint8_t)change->pseudo_count;
	return sink_put(c->next, &changed, report);
}

static int give_changed(const struct profile *old, void *changes, struct sink *sink,
			struct report *report)
{
	struct changer c = { { .put = change_record }, sink, profile_names(old), changes, { 0 } };
	int status = profile_walk(old, 1, &c.sink, report);

	free(c.counters.items);
	return status;
}

static enum pseudo_count pseudo_count_of(const struct match *match, struct thresholds sampled)
{
	uint64_t count = max_u64(match->entries, match->peak);

	if (!match->sampled || count < sampled.cold)
		return NOT_PSEUDO;
	return count >= sampled.hot ? PSEUDO_HOT : PSEUDO_WARM;
}

static void warn_of_ambiguity(const struct match *matches, const struct name_table *names,
			      struct thresholds sampled, struct report *report)
{
	const struct name *first = NULL;
	size_t count = 0;

	for (name_id id = 0; id < name_table_size(names); id++) {
		if (!matches[id].ambiguous || pseudo_count_of(&matches[id], sampled) == NOT_PSEUDO)
			continue;
		if (!count++ || name_compare(name_at(names, id), first) < 0)
			first = name_at(names, id);
	}
	if (first)
		report_warning(
			report,
			"did not use the samples of %zu name%s that static functions of several files share, such as %s",
			count, plural(count), name_excerpt(first).text);
}

int supplement(struct profile *counters, const struct profile *samples,
	       const struct supplementing *how, struct report *report)
{
	if (profile_has_samples(counters))
		return report_fatal(report,
				    "only counters can be supplemented, and the input has samples");
	if (!profile_samples(samples)->functions.count)
		return report_fatal(report, "the supplement has no samples");

	struct sample_view view =
		view_samples(profile_samples(samples), profile_names(samples), 1, report);

	view.counts_contexts = how->counts_contexts;
	struct sample_summary summary = summarise_samples(&view, false);
	struct thresholds sampled = thresholds_of(summary.cutoffs);
	struct thresholds counted = counter_thresholds(profile_counters(counters));
	struct match *matches = match_names(counters, profile_names(samples),
					    has_unique_names(&view, profile_names(samples)));
	struct change *changes =
		allocate_zeroed(name_table_size(profile_names(counters)), sizeof *changes);
	size_t front_end_marks = 0;

	if (how->cold_count)
		counted.cold = how->cold_count;
	for (size_t i = 0; i < view.tops.count; i++)
		credit(matches, &matches[view.tops.items[i].key.name], view.tops.items[i].tree,
		       view.traits.flags & SAMPLE_CS);
	for (name_id id = 0; id < name_table_size(profile_names(samples)); id++) {
		enum pseudo_count pseudo_count = pseudo_count_of(&matches[id], sampled);
		const struct func *func = matches[id].func;

		if (!func || pseudo_count == NOT_PSEUDO)
			continue;
		changes[func->name] = warm_up(func, pseudo_count, counted, how);
		front_end_marks += changes[func->name].pseudo_count != NOT_PSEUDO &&
				   !(func->arrays->traits.flags & FLAG_IR);
	}
	if (front_end_marks)
		report_warning(
			report,
			"marked %zu function%s of a front-end profile, where clang and llvm-cov will take the mark for a count",
			front_end_marks, plural(front_end_marks));
	warn_of_ambiguity(matches, profile_names(samples), sampled, report);
	free(matches);
	sample_view_free(&view);
	int status = profile_rebuild(counters, give_changed, changes, report);

	free(changes);
	return status;
}
