/* What the writers of sample profiles work from. */
#ifndef FORMAT_SAMPLE_PLAN_H
#define FORMAT_SAMPLE_PLAN_H

#include "format/sample/write.h"
#include "profile/sample_view.h"

struct planned {
	const struct sample_top *top;
	uint64_t total;
	uint32_t key; /* its number in the table of names or of contexts */
	uint32_t tie; /* the order among equal totals */
};

struct sample_plan {
	const struct profile *profile;
	struct sample_target target; /* with a release */
	struct sample_view view;
	uint16_t flags; /* those that the file will have */
	bool has_attributes;
	ARRAY(struct name) names;        /* the name table */
	uint32_t *name_numbers;          /* by id */
	ARRAY(struct planned) functions; /* in the order of the file */
	struct arena arena;
};

/* Do keys stand for entries of a table of contexts? */
static inline bool has_context_table(const struct sample_plan *plan)
{
	return plan->flags & SAMPLE_CS &&
	       (plan->target.release >= LAYOUT_CURRENT || plan->target.form == SAMPLE_TEXT);
}

/* Make the tables, and put the functions in order. */
void order_plan(struct sample_plan *plan);

/* Leave only the first `count` functions of an ordered plan, and the names that they use. */
void shorten_plan(struct sample_plan *plan, size_t count);
void plan_free(struct sample_plan *plan);

/* Write in the target's form. */
int plan_write(const struct sample_plan *plan, struct output *out, struct report *report);
/* The same, but shorten the plan until the file is within the target's size limit. */
int plan_write_limited(struct sample_plan *plan, struct output *out, struct report *report);

int sample_text_write(const struct sample_plan *plan, struct output *out, struct report *report);
void sample_binary_write(const struct sample_plan *plan, struct output *out);

#endif
