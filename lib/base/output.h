/*
 * Buffered output that is all or nothing where it can be: a regular file is written under a
 * temporary name and renamed over the old one. Writers append to `buffer`, and call
 * output_drain between items.
 */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include <sys/stat.h>

#include "base/buffer.h"
#include "base/report.h"

/* How the names of temporary files begin, so that a leftover is not taken for a profile. */
#define OUTPUT_TEMPORARY_PREFIX ".profpipe-"

enum { OUTPUT_BLOCK = 128 << 10 };

struct output {
	struct buffer buffer;
	const char *name;         /* for messages */
	int fd;                   /* -1 keeps everything in the buffer */
	int error;                /* errno of the first failed write; later ones are not tried */
	char *target, *temporary; /* null unless a file is being replaced */
};

#define OUTPUT_TO_MEMORY { .name = "memory", .fd = -1 }

/* Start writing `path`, where "-" is standard output. */
int output_open(struct output *out, const char *path, struct report *report);

/* Write past the buffer, which the caller has flushed, to an output that is not in memory. */
void output_write(struct output *out, struct bytes bytes);
void output_flush(struct output *out);

/* Append a block that may be large, without a needless copy. */
void output_bytes(struct output *out, struct bytes bytes);

static inline void output_drain(struct output *out)
{
	if (out->buffer.len >= OUTPUT_BLOCK)
		output_flush(out);
}

/* Returns -1 if a write has failed. */
int output_check(const struct output *out, struct report *report);

/* Finish, and put the file in place. On failure the caller still abandons the output. */
int output_commit(struct output *out, struct report *report);

/* Remove the temporary file, if there is one. Safe in a signal handler. */
void output_abandon(const struct output *out);
void output_free(struct output *out);

/* `name` in the directory that holds `path`. Free it. */
char *path_beside(const char *path, const char *name);

/* Where `path` leads, even if, unlike for realpath, that file is yet to be made. Free it. */
char *follow_links(const char *path);

/* Give an open file the owner and permissions of `path`, which `old` describes, as far as allowed. */
void copy_permissions(const char *path, const struct stat *old, int fd);

#endif
