#include "collect/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/input.h"
#include "base/md5.h"
#include "base/number.h"
#include "base/system.h"

/* A journal is strings that end in NUL: this, the token, the total, each run, and an empty one. */
#define JOURNAL_MAGIC "prof-collect journal 1"

static int fail(const struct journal *journal, const char *path, const char *action)
{
	return report_fatal(journal->report, "%s: cannot %s: %s", path, action, strerror(errno));
}

static size_t directory_len(const char *path)
{
	return (size_t)(strrchr(path, '/') + 1 - path);
}

/* Frees `path`. */
static const char *keep(struct journal *journal, char *path)
{
	const char *kept = arena_copy(&journal->paths, path, strlen(path) + 1);

	free(path);
	return kept;
}

/* A directory that is gone has nothing to save, and some file systems save theirs unasked. */
static int sync_directory_of(const struct journal *journal, const char *path)
{
	char *directory = path_beside(path, "");
	int fd = open(directory, O_RDONLY | O_CLOEXEC);
	bool failed = fd < 0 ? errno != ENOENT : fsync(fd) < 0 && errno != EINVAL;
	int status = failed ? fail(journal, directory, "sync it") : 0;

	if (fd >= 0)
		close(fd);
	free(directory);
	return status;
}

static int sync_claims(const struct journal *journal)
{
	const char *last = "/";

	for (size_t i = 0; i < journal->claims.count; i++) {
		const char *path = journal->claims.items[i].path;
		size_t len = directory_len(path);

		if ((i == 0 || len != directory_len(last) || strncmp(path, last, len) != 0) &&
		    sync_directory_of(journal, path) < 0)
			return -1;
		last = path;
	}
	return 0;
}

/* Returns 1 if it does, 0 if not, or -1 if that cannot be found out. */
static int exists(const struct journal *journal, const char *path)
{
	struct stat file;

	if (lstat(path, &file) == 0)
		return 1;
	return errno == ENOENT || errno == ENOTDIR ? 0 : fail(journal, path, "look for it");
}

static int delete_file(const struct journal *journal, const char *path)
{
	int found = exists(journal, path);

	return found > 0 && unlink(path) < 0 ? fail(journal, path, "delete it") : -(found < 0);
}

/* By a hash, since the total's name may be as long as names can be. */
static const char *own_file(struct journal *journal, const char *suffix)
{
	const char *total = journal->total + directory_len(journal->total);
	char name[64];

	snprintf(name, sizeof name, OUTPUT_TEMPORARY_PREFIX "%016" PRIx64 ".%s",
		 md5_hash(total, strlen(total)), suffix);
	return keep(journal, path_beside(journal->total, name));
}

/* The holder deletes the file before it lets go, so a lock counts only while its file has the name. */
static int take_lock(struct journal *journal)
{
	for (;;) {
		struct flock whole = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
		struct stat held, named;
		int fd = open(journal->lock, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);

		if (fd < 0)
			return fail(journal, journal->total, "make a lock beside it");
		if (fcntl(fd, F_SETLKW, &whole) < 0 || fstat(fd, &held) < 0) {
			fail(journal, journal->lock, "lock it");
			close(fd);
			return -1;
		}
		if (stat(journal->lock, &named) == 0 && named.st_ino == held.st_ino) {
			journal->lock_fd = fd;
			return 0;
		}
		close(fd);
	}
}

int journal_open(struct journal *journal, const char *total, struct report *report)
{
	char *target = follow_links(total);
	char *directory = path_beside(target, ".");
	char *real = realpath(directory, NULL);
	const char *slash = strrchr(target, '/');
	struct buffer path = { 0 };

	*journal = (struct journal){ .report = report, .lock_fd = -1 };
	if (real)
		put_format(&path, "%s/%s", real[1] ? real : "", slash ? slash + 1 : target);
	else
		fail(journal, total, "find its directory");
	free(target);
	free(directory);
	free(real);
	journal->total = (char *)path.data;
	if (!journal->total)
		return -1;
	journal->lock = own_file(journal, "lock");
	journal->draft = own_file(journal, "draft");
	journal->list = own_file(journal, "journal");
	journal->unfinished_list = own_file(journal, "part");
	return take_lock(journal);
}

void journal_close(struct journal *journal)
{
	if (journal->lock_fd >= 0) {
		unlink(journal->lock);
		close(journal->lock_fd);
	}
	free(journal->total);
	free(journal->claims.items);
	arena_free(&journal->paths);
}

void journal_add(struct journal *journal, const char *path)
{
	char name[sizeof journal->token + 24];
	struct timespec now;

	if (!journal->token[0]) {
		clock_gettime(CLOCK_REALTIME, &now);
		snprintf(name, sizeof name, "%jx %jx %lx", (uintmax_t)getpid(),
			 (uintmax_t)now.tv_sec, (unsigned long)now.tv_nsec);
		snprintf(journal->token, sizeof journal->token,
			 OUTPUT_TEMPORARY_PREFIX "run-%016" PRIx64 "-",
			 md5_hash(name, strlen(name)) ^
				 md5_hash(journal->total, strlen(journal->total)));
	}
	snprintf(name, sizeof name, "%s%zu", journal->token, journal->claims.count);
	struct claim claim = { keep(journal, duplicate_string(path)),
			       keep(journal, path_beside(path, name)) };

	ARRAY_PUSH(journal->claims, claim);
}

/* If the total was moved here from `old_total`, and a run along with it, follow the run. */
static void add_listed(struct journal *journal, const char *path, const char *old_total)
{
	size_t old = strlen(old_total), new = strlen(journal->total);
	struct buffer moved = { 0 };

	while (old && new && old_total[old - 1] == journal->total[new - 1]) {
		old--;
		new--;
	}
	if ((old || new) && strncmp(path, old_total, old) == 0) {
		put_format(&moved, "%.*s%s", (int)new, journal->total, path + old);
		journal_add(journal, buffer_string(&moved));
		buffer_free(&moved);
		if (access(journal->claims.items[journal->claims.count - 1].claimed, F_OK) == 0)
			return;
		journal->claims.count--;
	}
	journal_add(journal, path);
}

static bool parse_list(struct journal *journal, struct bytes list)
{
	const char *text = (const char *)list.data;

	if (list.len < sizeof JOURNAL_MAGIC + 2 || text[list.len - 1] || text[list.len - 2] ||
	    strcmp(text, JOURNAL_MAGIC) != 0)
		return false;
	const char *token = text + sizeof JOURNAL_MAGIC;
	const char *total = strchr(token, 0) + 1;

	if (!bytes_start_with(bytes_of_string(token), OUTPUT_TEMPORARY_PREFIX) ||
	    strchr(token, '/') || total[0] != '/')
		return false;
	snprintf(journal->token, sizeof journal->token, "%s", token);
	journal->claims.count = 0;
	const char *path = strchr(total, 0) + 1;

	for (; path[0] == '/'; path = strchr(path, 0) + 1)
		add_listed(journal, path, total);
	return path == text + list.len - 1;
}

static int read_list_of_runs(struct journal *journal)
{
	struct report own = { 0 }; /* the caller's may hold the failure that is being undone */
	struct input in = { 0 };

	if (input_open(&in, journal->list, &own) == 0 && input_read_all(&in) == 0 &&
	    !parse_list(journal, input_bytes(&in)))
		report_failure(&own, FAILURE_FATAL, "%s: the journal of %s is damaged",
			       journal->list, journal->total);
	input_close(&in);
	input_free(&in);
	return own.failure ? report_fatal(journal->report, "%s", own.message) : 0;
}

static void put_entry(struct buffer *list, const char *text)
{
	put_bytes(list, bytes_of(text, strlen(text) + 1));
}

static int write_list_of_runs(const struct journal *journal)
{
	struct buffer list = { 0 };
	int fd = open(journal->unfinished_list, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	if (fd < 0)
		return fail(journal, journal->total, "write its journal");
	put_entry(&list, JOURNAL_MAGIC);
	put_entry(&list, journal->token);
	put_entry(&list, journal->total);
	for (size_t i = 0; i < journal->claims.count; i++)
		put_entry(&list, journal->claims.items[i].path);
	put_entry(&list, "");
	errno = descriptor_write(fd, buffer_bytes(&list));
	int status = errno || fsync(fd) < 0 || rename(journal->unfinished_list, journal->list) < 0
			     ? fail(journal, journal->total, "write its journal")
			     : sync_directory_of(journal, journal->list);

	close(fd);
	buffer_free(&list);
	return status;
}

int journal_begin(struct journal *journal, struct output *draft)
{
	struct stat old;
	bool replaces = stat(journal->total, &old) == 0;

	if (replaces && access(journal->total, W_OK) < 0)
		return fail(journal, draft->name, "replace it");
	draft->fd = open(journal->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			 replaces ? 0600 : 0666);
	if (draft->fd < 0)
		return fail(journal, draft->name, "create a file beside it");
	if (replaces)
		copy_permissions(journal->total, &old, draft->fd);
	return sync_directory_of(journal, journal->draft) < 0 ? -1 : write_list_of_runs(journal);
}

int journal_give_back(const struct journal *journal, const struct claim *claim)
{
	enum { LONGEST_STEM = 160, LONGEST_EXTENSION = 32 };
	int found = exists(journal, claim->claimed);

	if (found <= 0 || system_rename_to_new(claim->claimed, claim->path) == 0)
		return -(found < 0);
	/* Both ends of the name stay, so that the same patterns match it. */
	size_t start = directory_len(claim->path);
	size_t stem = strcspn(claim->path + start, ".");
	struct buffer other = { 0 };

	put_format(&other, "%.*s-%s%.*s", (int)(start + min_u64(stem, LONGEST_STEM)), claim->path,
		   claim->claimed + start + strlen(OUTPUT_TEMPORARY_PREFIX), LONGEST_EXTENSION,
		   claim->path + start + stem);
	int status = rename(claim->claimed, buffer_string(&other)) < 0
			     ? fail(journal, claim->path, "put it back")
			     : 0;

	buffer_free(&other);
	return status;
}

int journal_sync(const struct journal *journal, struct output *draft)
{
	output_flush(draft);
	if (!draft->error && fsync(draft->fd) < 0)
		draft->error = errno;
	return output_check(draft, journal->report) < 0 ? -1 : sync_claims(journal);
}

int journal_commit(const struct journal *journal)
{
	return rename(journal->draft, journal->total) < 0
		       ? fail(journal, journal->total, "replace it")
		       : 0;
}

/* What the directory shows must be on the disk before any run is deleted on the strength of it. */
static int resolve_claims(struct journal *journal)
{
	int has_draft = exists(journal, journal->draft);

	if (has_draft < 0 || read_list_of_runs(journal) < 0 ||
	    sync_directory_of(journal, journal->total) < 0)
		return -1;
	for (size_t i = 0; i < journal->claims.count; i++) {
		const struct claim *claim = &journal->claims.items[i];

		if ((has_draft ? journal_give_back(journal, claim)
			       : delete_file(journal, claim->claimed)) < 0)
			return -1;
	}
	if (sync_claims(journal) < 0 || delete_file(journal, journal->list) < 0)
		return -1;
	return sync_directory_of(journal, journal->list);
}

int journal_recover(struct journal *journal)
{
	int has_list = exists(journal, journal->list);

	if (has_list < 0 || (has_list && resolve_claims(journal) < 0) ||
	    delete_file(journal, journal->unfinished_list) < 0)
		return -1;
	journal->claims.count = 0;
	journal->token[0] = 0;
	return delete_file(journal, journal->draft);
}
