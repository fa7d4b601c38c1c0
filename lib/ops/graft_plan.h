/* Which of two counter profiles, an old and a new, is to supply each function of the new build. */
#ifndef OPS_GRAFT_PLAN_H
#define OPS_GRAFT_PLAN_H

#include "ops/renames.h"

enum { OLD, NEW };

/* Whose counts a function gets. */
enum supplier {
	SUPPLIER_GONE, /* none is needed: the new build lacks the function */
	SUPPLIER_OLD,
	SUPPLIER_NEW,
	SUPPLIER_NEITHER, /* no counts fit, and zeros would declare the function cold */
};

/* One func record. */
struct graft_function {
	struct name name; /* in the new build */
	uint64_t hash;
	struct func_traits traits;
	const uint64_t *counters;
	size_t counter_count, bitmap_len;
	enum part part;
	double sum;
	enum supplier supplier;
	bool namesake_ran; /* one left without counts may be among those that the new run reached */
	const struct graft_function *partner; /* of one that is kept: itself on the other side */
};

struct graft_side {
	ARRAY(struct graft_function) functions;
	struct keyset keys;  /* numbered like the functions */
	struct keyset names; /* of functions and vtables, as the new build has them */
	double totals[PARTS];
	bool has_traces;
};

struct graft_plan {
	struct graft_side sides[2];
	struct fraction factors[PARTS]; /* that bring new counts to the scale of the old */
	rename_list renames;
	struct keyset renamed; /* the old names, numbered like the renames */
	uint64_t ignored_bits; /* of hashes */
	struct arena arena;
};

/* Fill a zeroed plan. It borrows names from the profiles, which must be finished. */
void graft_plan_make(struct graft_plan *plan, const struct profile *const both[2],
		     unsigned threads);
void graft_plan_free(struct graft_plan *plan);

/* What the new build calls something of the old one. */
struct name graft_new_name(const struct graft_plan *plan, struct name name);

/* The function of a side to which a record, with its new name, belongs; or null. */
struct graft_function *graft_owner(const struct graft_plan *plan, int side,
				   const struct record *record);

#endif
