/*
 * Heap contexts as clang 22 sees them. Records whose stacks are equal but for inline flags are one
 * context, and the record with the most bytes gives it its class.
 */
#ifndef OPS_CONTEXTS_H
#define OPS_CONTEXTS_H

#include "base/keyset.h"
#include "profile/profile.h"

/* What one profile says of a context. */
struct context_use {
	unsigned classes; /* a bit for that of each record; 0 if the profile lacks the context */
	uint64_t bytes, blocks;
	uint64_t owner; /* the hash of the function whose records count */

	/* Of the record that decides. */
	enum heap_class class;
	uint64_t largest;
	float lifetime, density;
	bool has_density;
};

struct heap_context {
	stack_id stack;
	uint32_t rank; /* of the stack, once they are sorted */
	struct context_use sides[2];
};

/* Set the thresholds of a zeroed one. Side 1 is for the second profile of a comparison. */
struct contexts {
	struct heap_thresholds thresholds;
	ARRAY(struct heap_context) list;
	struct stack_table stacks;
	struct name_table names;
	struct keyset positions; /* in the list, by stack, until it is sorted */
	frame_list frames;       /* scratch */
};

/* Count an alloc record. Returns the position of its context. */
uint32_t contexts_add(struct contexts *contexts, int side, const struct record *record);
/* Count all those of a profile. Returns whether it has any. */
bool contexts_gather(struct contexts *contexts, int side, const struct profile *profile);
/* The same, but fails if the profile, which the message calls `what`, has none. */
int contexts_add_profile(struct contexts *contexts, int side, const struct profile *profile,
			 const char *what, struct report *report);

/* The class of the context of an alloc record that was counted on side 0. */
enum heap_class contexts_class(struct contexts *contexts, const struct record *record);

int refuse_without_contexts(const char *what, struct report *report);

/* The most bytes first. Nothing can be added afterwards. */
void contexts_sort(struct contexts *contexts);

/* Say how many contexts have both cold records and others. */
void contexts_note_disputed(const struct contexts *contexts, struct report *report);

/*
 * Keep only those whose class differs between the sides; to lack a context is to have it notcold.
 * Returns the share that were unchanged, of those that changed or are on both sides.
 */
double contexts_keep_changed(struct contexts *contexts, struct report *report);

/*
 * Up to `most` frames outside the standard library, innermost first; or frames inside it, if there
 * are no others. They last until the next call.
 */
const frame_list *context_frames(struct contexts *contexts, const struct heap_context *context,
				 uint64_t most);

void contexts_free(struct contexts *contexts);

#endif
