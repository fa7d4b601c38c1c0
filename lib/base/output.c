#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/system.h"

enum { MOST_ATTEMPTS = 100, MOST_LINKS = 40, LONGEST_LINK = 4096 };

char *path_beside(const char *path, const char *name)
{
	const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
	struct buffer joined = { 0 };

	put_format(&joined, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
	return (char *)joined.data;
}

char *follow_links(const char *path)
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

/* The file itself may be in order, so the message has to point at its directory. */
static int blame_directory(const struct output *out, const char *action, struct report *report)
{
	const char *cause = strerror(errno);
	const char *slash = strrchr(out->target, '/');

	return report_fatal(report, "%s: %s; cannot %s in the directory %.*s", out->name, cause,
			    action, slash && slash > out->target ? (int)(slash - out->target) : 1,
			    slash ? out->target : ".");
}

/* Unlike mkstemp, this takes a mode, which the umask or the directory's default ACL narrows. */
static void create_temporary(struct output *out, mode_t mode)
{
	int error = EEXIST;

	for (int i = 0; i < MOST_ATTEMPTS && error == EEXIST; i++) {
		char name[64];
		struct timespec now;
		sigset_t all, before;

		clock_gettime(CLOCK_REALTIME, &now);
		snprintf(name, sizeof name, OUTPUT_TEMPORARY_PREFIX "%jx-%lx", (uintmax_t)getpid(),
			 (unsigned long)(now.tv_nsec + i));
		char *path = path_beside(out->target, name);

		/* A handler must find the name as soon as the file exists. */
		sigfillset(&all);
		pthread_sigmask(SIG_BLOCK, &all, &before);
		out->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
		error = out->fd < 0 ? errno : 0;
		out->temporary = error ? NULL : path;
		pthread_sigmask(SIG_SETMASK, &before, NULL);
		if (error)
			free(path);
	}
	errno = error;
}

void copy_permissions(const char *path, const struct stat *old, int fd)
{
	/* Only root can keep another's ownership, and some file systems have no modes. */
	if (fchown(fd, old->st_uid, old->st_gid) < 0)
		(void)!fchown(fd, (uid_t)-1, old->st_gid);
	system_copy_acl(path, fd);
	(void)fchmod(fd, old->st_mode & 0777);
}

/* `old` describes the file to replace, or is null. */
static int open_replacement(struct output *out, const struct stat *old, struct report *report)
{
	out->target = follow_links(out->name);
	create_temporary(out, old ? 0600 : 0666);
	if (out->fd < 0)
		return blame_directory(out, old ? "create its replacement" : "create a file",
				       report);
	if (old)
		copy_permissions(out->target, old, out->fd);
	return 0;
}

int output_open(struct output *out, const char *path, struct report *report)
{
	bool standard = strcmp(path, "-") == 0;
	int named = standard ? STDOUT_FILENO : descriptor_named(path);
	struct stat old;

	*out = (struct output){ .name = standard ? "<stdout>" : path, .fd = -1 };
	/* A descriptor goes on at its position, even where it leads to a regular file. */
	if (named >= 0) {
		out->fd = descriptor_allows(named, O_WRONLY) ? named : -1;
	} else if (stat(path, &old) < 0) {
		if (path[0] && (errno == ENOENT || errno == ENOTDIR || errno == EACCES))
			return open_replacement(out, NULL, report);
	} else if (!S_ISREG(old.st_mode)) {
		out->fd = open(path, O_WRONLY | O_CLOEXEC);
	} else if (access(path, W_OK) == 0) {
		return open_replacement(out, &old, report);
	}
	if (out->fd < 0)
		return report_fatal(report, "%s: %s", out->name, strerror(errno));
	system_widen_pipe(out->fd);
	return 0;
}

void output_write(struct output *out, struct bytes bytes)
{
	if (!out->error)
		out->error = descriptor_write(out->fd, bytes);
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
		return blame_directory(out, "replace it", report);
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
