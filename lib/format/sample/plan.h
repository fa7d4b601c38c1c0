/* What the writers of sample profiles work from. */
#ifndef FORMAT_SAMPLE_PLAN_H
#define FORMAT_SAMPLE_PLAN_H

#include "format/write_options.h"
#include "profile/profile.h"
#include "profile/sample_view.h"

enum sample_form { SAMPLE_EXTENSIBLE, SAMPLE_BINARY, SAMPLE_TEXT, SAMPLE_GCC };

struct sample_target {
	enum sample_form form;
	unsigned release; /* that of the options, or else the likely one */
	const struct write_options *options;
};

struct planned {
	const struct sample_top *top;
	uint32_t key; /* its number in the table of names or of contexts */
};

struct sample_plan {
	const struct profile *profile;
	struct sample_target target;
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
	return plan->flags & SAMPLE_CS && (release_has(plan->target.release, WITH_CURRENT_LAYOUT) ||
					   plan->target.form == SAMPLE_TEXT);
}

/* Call this at each name of the table in turn; their texts lie anywhere in memory. */
static inline void prefetch_name(const struct sample_plan *plan, size_t number)
{
	enum { AHEAD = 8 };

	if (number + AHEAD < plan->names.count)
		bytes_prefetch(plan->names.items[number + AHEAD].text);
}

/* Make the tables, and put the functions in order. */
void order_plan(struct sample_plan *plan);

/* Leave only the first `count` functions of an ordered plan, and the names that they use. */
void shorten_plan(struct sample_plan *plan, size_t count);
void plan_free(struct sample_plan *plan);

#endif
