#include "ops/graft.h"

#include "model/scale.h"
#include "ops/graft_plan.h"

struct grafter {
	struct sink sink;
	struct sink *next;
	struct graft_plan plan;
	struct scaler scaler; /* to `next` */
	struct arena scratch;
};

static bool is_only_in(const struct graft_plan *plan, int side, const struct name *name)
{
	uint64_t hash = name_hash(name);

	return keyset_find(&plan->sides[side].names, hash) != NO_KEY &&
	       keyset_find(&plan->sides[!side].names, hash) == NO_KEY;
}

static struct name to_new_name(struct name name, void *plan, struct arena *scratch)
{
	(void)scratch;
	return graft_new_name(plan, name);
}

/* Rename the record's names, and take those that are gone out of its list. */
static void follow_names(struct grafter *self, struct record *record)
{
	arena_reset(&self->scratch);
	record_change_names(record, to_new_name, &self->plan, &self->scratch);
	struct name *left = arena_allocate(&self->scratch, record->name_count * sizeof *left);
	size_t count = 0;

	for (size_t i = 0; i < record->name_count; i++)
		if (!is_only_in(&self->plan, OLD, &record->names[i]))
			left[count++] = record->names[i];
	record->names = left;
	record->name_count = count;
}

static bool is_about_traces(const struct record *record)
{
	return record->type == RECORD_TRACE || record->type == RECORD_UNTRACED;
}

/* Null also for counters of another length than those that stand for the function. */
static const struct graft_function *owner_of(const struct graft_plan *plan, int side,
					     const struct record *record)
{
	const struct graft_function *owner = graft_owner(plan, side, record);

	return owner && (!record->counter_count || record->counter_count == owner->counter_count)
		       ? owner
		       : NULL;
}

static int put_old(struct sink *sink, const struct record *given, struct report *report)
{
	struct grafter *self = (struct grafter *)sink;
	struct record record = *given;

	follow_names(self, &record);
	if (given->name_count && !record.name_count)
		return 0;
	if (is_about_traces(&record))
		return self->plan.sides[NEW].has_traces ? 0 : sink_put(self->next, &record, report);
	if (record_kinds[record.type].subject != SUBJECT_FUNCTION)
		return 0;
	const struct graft_function *owner = owner_of(&self->plan, OLD, &record);

	if (!owner || owner->supplier != SUPPLIER_OLD)
		return 0;
	record.name = owner->partner->name;
	record.hash = owner->partner->hash;
	if (record.type == RECORD_FUNC) {
		record.traits = owner->partner->traits;
		record.traits.pseudo_count = given->traits.pseudo_count;
	}
	return sink_put(self->next, &record, report);
}

static int put_new(struct sink *sink, const struct record *record, struct report *report)
{
	struct grafter *self = (struct grafter *)sink;

	if (record_kinds[record->type].subject != SUBJECT_FUNCTION)
		return sink_put(self->next, record, report);
	const struct graft_function *owner = owner_of(&self->plan, NEW, record);

	if (!owner || owner->supplier == SUPPLIER_NEITHER)
		return 0;
	/* A function that is kept may call one that the old build did not have. */
	if (owner->supplier == SUPPLIER_OLD &&
	    !(record->name_count && is_only_in(&self->plan, NEW, record->names)))
		return 0;
	self->scaler.scale.factor = self->plan.factors[owner->part];
	return sink_put(&self->scaler.sink, record, report);
}

static int hottest_first(const void *left, const void *right)
{
	const struct graft_function *a = left;
	const struct graft_function *b = right;

	return a->sum != b->sum ? COMPARE(b->sum, a->sum) : name_compare(&a->name, &b->name);
}

static double percent_of(double sum, double total)
{
	return total > 0 ? 100 * sum / total : 0;
}

static void warn_of_unknown(const struct graft_side *old, enum part part, struct report *report)
{
	const double hot_percent = 0.1;
	ARRAY(struct graft_function) hot = { 0 };

	for (size_t i = 0; i < old->functions.count; i++) {
		const struct graft_function *function = &old->functions.items[i];

		if (function->part == part && function->supplier == SUPPLIER_NEITHER &&
		    (percent_of(function->sum, old->totals[part]) >= hot_percent ||
		     function->traits.pseudo_count == PSEUDO_HOT))
			ARRAY_PUSH(hot, *function);
	}
	ARRAY_SORT(hot, hottest_first);
	for (size_t i = 0; i < hot.count; i++)
		report_warning(report,
			       "%s had %.3f%% of the %scounts, but has changed and %sdid not run: "
			       "it is left without a profile; extend the short run to reach it",
			       name_excerpt(&hot.items[i].name).text,
			       percent_of(hot.items[i].sum, old->totals[part]),
			       part == PART_CS_COUNTERS ? "context-sensitive " : "",
			       hot.items[i].namesake_ran ? "it or a namesake " : "");
	free(hot.items);
}

static void note_outcome(const struct graft_plan *plan, enum part part, struct report *report)
{
	const struct graft_side *old = &plan->sides[OLD];
	struct fraction factor = plan->factors[part];
	double percents[SUPPLIER_NEITHER + 1] = { 0 };

	for (size_t i = 0; i < old->functions.count; i++) {
		const struct graft_function *function = &old->functions.items[i];

		if (function->part == part)
			percents[function->supplier] +=
				percent_of(function->sum, old->totals[part]);
	}
	report_note(report,
		    "kept %.3f%%, replaced %.3f%% and lost %.3f%% of the old %scounts; "
		    "new ones are scaled by %.6g",
		    percents[SUPPLIER_OLD], percents[SUPPLIER_NEW],
		    percents[SUPPLIER_GONE] + percents[SUPPLIER_NEITHER],
		    part == PART_CS_COUNTERS ? "context-sensitive " : "",
		    (double)factor.numerator / (double)factor.denominator);
}

static int check_parts(const struct profile *const both[2], struct report *report)
{
	for (int side = OLD; side <= NEW; side++) {
		const char *which = side == OLD ? "old" : "new";

		for (size_t type = 0; type < RECORD_TYPES; type++) {
			enum family family = record_kinds[type].family;

			if (family != FAMILY_COUNTERS && family != FAMILY_RUNS &&
			    profile_has(both[side], family))
				return report_fatal(
					report,
					"the %s profile is of the kind \"%s\", and only counters can be grafted",
					which, family_word(family));
		}
		if (!profile_has_part(both[side], PART_COUNTERS) &&
		    !profile_has_part(both[side], PART_CS_COUNTERS))
			return report_fatal(report, "the %s profile has no functions", which);
	}
	if (profile_has_part(both[OLD], PART_COUNTERS) &&
	    !profile_has_part(both[NEW], PART_COUNTERS))
		return report_fatal(report, "the new profile has only context-sensitive counters: "
					    "merge those of the first round into it");
	return 0;
}

int graft(const struct profile *const both[2], unsigned threads, struct sink *sink,
	  struct report *report)
{
	struct grafter self = { .sink = { .put = put_old },
				.next = sink,
				.scaler = scaler((struct fraction){ 1, 1 }, sink) };

	if (check_parts(both, report) < 0)
		return -1;
	graft_plan_make(&self.plan, both, threads);
	for (enum part part = PART_COUNTERS; part <= PART_CS_COUNTERS; part++) {
		if (!profile_has_part(both[OLD], part))
			continue;
		note_outcome(&self.plan, part, report);
		warn_of_unknown(&self.plan.sides[OLD], part, report);
	}
	int status = profile_walk(both[OLD], threads, &self.sink, report);

	self.sink.put = put_new;
	if (status == 0)
		status = profile_walk(both[NEW], threads, &self.sink, report);
	graft_plan_free(&self.plan);
	arena_free(&self.scaler.scratch);
	arena_free(&self.scratch);
	return status;
}
