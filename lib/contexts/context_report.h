/* The reports that have a row for each heap context. */
#ifndef CONTEXTS_CONTEXT_REPORT_H
#define CONTEXTS_CONTEXT_REPORT_H

#include "driver/class_options.h"
#include "profile/profile.h"

enum { KEY_FRAMES = KEY_HOT_DENSITY + 1 };

#define OPTION_FRAMES                                                                              \
	{ KEY_FRAMES, "frames", "N", "show N frames of a heap context (default: 3; 0 shows all)" }

struct context_options {
	struct heap_thresholds thresholds;
	uint64_t frames;
	bool has_thresholds, has_frames; /* some option set them */
};

struct context_options default_context_options(void);
/* Returns whether the key is that of a threshold or of --frames. */
bool take_context_option(const struct cli *cli, int key, struct context_options *options);

/* The largest contexts; 0 rows stands for all. */
int print_contexts(struct cli *cli, const struct profile *profile,
		   const struct context_options *options, uint64_t rows);

/* The similarity, which *percent gets as it is printed, and the contexts that changed class. */
int print_class_changes(struct cli *cli, const struct profile *const both[2],
			const struct context_options *options, double *percent);

#endif
