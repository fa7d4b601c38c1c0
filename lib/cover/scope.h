/* The functions of the programs, and the files and lines of them that a request is about. */
#ifndef COVER_SCOPE_H
#define COVER_SCOPE_H

#include "cover/patch.h"
#include "cover/request.h"
#include "coverage/coverage.h"
#include "object/programs.h"

/* Once it is open, threads may share it. */
struct scope {
	const struct cover_request *request;
	struct mappings mappings;
	struct name_table moved; /* the paths, as they are printed */
	name_id *moved_ids;      /* by the id of a path in the mappings */
	struct patch patch;
	/* By the id of a moved path. */
	bool *is_chosen;
	const struct patched_file **changes;
};

/* Close it even if this fails. */
int scope_open(struct scope *scope, struct cover_request *request, const program_list *programs,
	       struct report *report);
void scope_close(struct scope *scope);

/* Do the patterns leave any path? */
bool scope_has_files(const struct scope *scope);

/* By the id of a moved path. */
static inline bool scope_has_path(const struct scope *scope, name_id id)
{
	return scope->is_chosen[id] && (scope->changes[id] || !scope->request->diff);
}

struct scoped_file {
	struct bytes path;                  /* moved */
	size_t file;                        /* its number in the coverage */
	const struct patched_file *changes; /* null without a diff */
};

typedef ARRAY(struct scoped_file) scoped_files;

/* Append the files of a counted coverage that are in scope, sorted by their moved paths. */
void scope_list(const struct scope *scope, const struct coverage *coverage, scoped_files *files);

/*
 * Like coverage_of_file. With a diff, only records on changed lines are kept, and the summary
 * counts those; returns false if there are none.
 */
bool scoped_coverage(struct coverage *coverage, const struct scoped_file *file, unsigned wanted,
		     struct file_coverage *out);

#endif
