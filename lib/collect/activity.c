#include "collect/activity.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "base/md5.h"

/* Devices and directories look different from another mount or container; these two do not. */
static uint64_t mapping_key(const char *path, uint64_t inode)
{
	const char *name = strrchr(path, '/');

	return md5_hash(name, strcspn(name, "\n")) ^ inode;
}

/* A line is: addresses, permissions, offset, device, inode, path. */
static void note_mapping(struct keyset *mapped, const char *line)
{
	const char *field = strchr(line, ' ');

	if (!field || strncmp(field, " rw-s ", 6) != 0)
		return;
	for (int i = 0; field && i < 3; i++)
		field = strchr(field + 1, ' ');
	if (field && strchr(field, '/'))
		keyset_add(mapped, mapping_key(field, strtoull(field, NULL, 10)));
}

void find_mapped_files(struct keyset *mapped)
{
	glob_t lists = { 0 };
	char *line = NULL;
	size_t size = 0;

	if (glob("/proc/[0-9]*/maps", GLOB_NOSORT, NULL, &lists) != 0)
		return;
	for (size_t i = 0; i < lists.gl_pathc; i++) {
		FILE *list = fopen(lists.gl_pathv[i], "r");

		if (!list)
			continue;
		while (getline(&line, &size, list) > 0)
			note_mapping(mapped, line);
		fclose(list);
	}
	free(line);
	globfree(&lists);
}

bool is_mapped(const struct keyset *mapped, const char *path, const struct stat *file)
{
	return keyset_find(mapped, mapping_key(path, (uint64_t)file->st_ino)) != NO_KEY;
}

enum writers writers_of(const char *path)
{
	struct flock lock = { .l_type = F_RDLCK, .l_whence = SEEK_SET };
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);

	if (fd < 0)
		return WRITERS_UNKNOWN;
	bool is_locked = fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
	enum writers writers = is_locked ? WRITERS_SOME : system_writers(fd);

	close(fd);
	return writers;
}

bool is_unchanged(const char *path, const struct stat *before)
{
	struct stat file;

	if (lstat(path, &file) < 0)
		return false;
	struct timespec then = system_modified(before), now = system_modified(&file);

	return file.st_dev == before->st_dev && file.st_ino == before->st_ino &&
	       file.st_size == before->st_size && file.st_nlink == before->st_nlink &&
	       now.tv_sec == then.tv_sec && now.tv_nsec == then.tv_nsec;
}
