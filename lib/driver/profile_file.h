/* The one way in which a profile is opened, detected and handed to its reader. */
#ifndef DRIVER_PROFILE_FILE_H
#define DRIVER_PROFILE_FILE_H

#include "format/build_match.h"

enum damage_policy {
	DAMAGED_FAIL,
	DAMAGED_SKIP,
	DAMAGED_SALVAGE,
	DAMAGED_AS_LLVM, /* salvage counters in text and in whole raw runs, and skip the rest */
};

/* Zeroed at first. It keeps its buffer from one file to the next. */
struct profile_file {
	struct input in;
	const struct format *format; /* null if it could not be told */
	uint64_t size, hashes;       /* after reading: as in struct meter */
	enum damage_policy policy;   /* never DAMAGED_AS_LLVM: the format decides what that means */
	struct build_match *builds;  /* if set, reading has it meet the build ids */
	const struct stray *stray;   /* what to call it if it is damaged, or null */
	bool refuses_compressed;     /* set by a caller that will read the file itself */
	bool needs_no_trial; /* set by one that discards all it was given if the file is damaged */
};

/* Is it a regular file, and large enough that a faster way of reading it is worth a try? */
bool is_large_file(const char *path);

/* Always close it. Until then, it is the report's input. */
int profile_file_open(struct profile_file *file, const char *path, enum damage_policy policy,
		      struct report *report);
void profile_file_close(struct profile_file *file);
void profile_file_free(struct profile_file *file);

/*
 * Give the records to reading.sink; none of a damaged file that needs a trial and is to be skipped,
 * or of one that file->builds decides against. The input, the cache and the largest count are filled in where
 * `reading` lacks them. A sink that takes no batches of samples gets those of a sample format
 * added up and sorted, by `threads`.
 */
int profile_file_read(struct profile_file *file, struct reading reading, unsigned threads);

#endif
