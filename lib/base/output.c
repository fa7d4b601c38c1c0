#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "base/system.h"

enum { MOST_LINKS = 40, LONGEST_LINK = 4096 };

/* `name` in the directory that holds `path`. */
static char *path_beside(const char *path, const char *name)
{
	const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
	struct buffer joined = { 0 };

	put_format(&joined, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
	return (char *)joined.data;
}

/* Where `path` leads. Unlike realpath, this follows a link to a file that is yet to be made. */
static char *follow_links(const char *path)
{
	char *current = duplicate_string(path);
	char link[LONGEST_LINK + 1];
	ssize_t len;

	for (int i = 0; i < MOST_LINKS && (len = readlink(current, link, LONGEST_LINK)) > 0; i++) {
		link[len] = 0;
		char *next = path_beside(current, link);

		free(current);
		current = next;
	}
	return current;
}

static mode_t new_file_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

/* `old` describes the file to replace, or is null. */
static int open_replacement(struct output *out, const char *path, const struct stat *old)
{
	if (old && access(path, W_OK) < 0)
		return -1;
	out->target = follow_links(path);
	char *temporary = path_beside(out->target, OUTPUT_TEMPORARY_PREFIX "XXXXXX");
	sigset_t all, before;

	/* A handler must find the name as soon as the file exists. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	int fd = mkstemp(temporary);

	out->temporary = fd < 0 ? NULL : temporary;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (fd < 0) {
		free(temporary);
		return -1;
	}
	/* Only root can keep another's ownership, and some file systems have no modes. */
	if (old)
		(void)!fchown(fd, old->st_uid, old->st_gid);
	(void)fchmod(fd, old ? old->st_mode & 0777 : new_file_mode());
	return fd;
}

/* These must go on at the descriptor's position, even where it leads to a regular file. */
static int named_descriptor(const char *path)
{
	static const char *const directories[] = { "/dev/fd/", "/proc/self/fd/" };
	struct bytes text = bytes_of_string(path);
	uint64_t fd;

	for (size_t i = 0; i < COUNT_OF(directories); i++)
		if (bytes_start_with(text, directories[i]) &&
		    parse_decimal(bytes_after(text, strlen(directories[i])), &fd) && fd <= INT_MAX)
			return (int)fd;
	if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
		return STDOUT_FILENO;
	return strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO : -1;
}

static int open_path(struct output *out, const char *path)
{
	int fd = named_descriptor(path);
	struct stat old;

	if (fd >= 0)
		return fd <= STDERR_FILENO || fstat(fd, &old) == 0 ? fd : -1;
	if (stat(path, &old) < 0)
		return errno == ENOENT && path[0] ? open_replacement(out, path, NULL) : -1;
	return S_ISREG(old.st_mode) ? open_replacement(out, path, &old) : open(path, O_WRONLY);
}

int output_open(struct output *out, const char *path, struct report *report)
{
	*out = (struct output){ .name = strcmp(path, "-") == 0 ? "<stdout>" : path };
	out->fd = open_path(out, path);
	if (out->fd < 0)
		return report_fatal(report, "%s: %s", path, strerror(errno));
	system_widen_pipe(out->fd);
	return 0;
}

void output_write(struct output *out, struct bytes bytes)
{
	while (bytes.len && !out->error) {
		ssize_t written = write(out->fd, bytes.data, bytes.len);

		if (written >= 0)
			bytes = bytes_after(bytes, (size_t)written);
		else if (errno != EINTR)
			out->error = errno;
	}
}

void output_flush(struct output *out)
{
	if (out->fd < 0)
		return;
	output_write(out, buffer_bytes(&out->buffer));
	out->buffer.len = 0;
}

void output_bytes(struct output *out, struct bytes bytes)
{
	if (out->fd < 0 || bytes.len < OUTPUT_BLOCK) {
		put_bytes(&out->buffer, bytes);
		return;
	}
	output_flush(out);
	output_write(out, bytes);
}

int output_check(const struct output *out, struct report *report)
{
	return out->error ? report_fatal(report, "%s: %s", out->name, strerror(out->error)) : 0;
}

int output_commit(struct output *out, struct report *report)
{
	output_flush(out);
	if (!out->error && out->fd != STDERR_FILENO && close(out->fd) < 0)
		out->error = errno;
	if (!out->error && out->temporary && rename(out->temporary, out->target) < 0)
		out->error = errno;
	return output_check(out, report);
}

void output_abandon(const struct output *out)
{
	if (out->temporary)
		unlink(out->temporary);
}

void output_free(struct output *out)
{
	buffer_free(&out->buffer);
	free(out->target);
	free(out->temporary);
	out->target = out->temporary = NULL;
}
