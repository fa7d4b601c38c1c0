/* Descriptors as a parent may hand them over: closed, non-blocking, or open the wrong way. */
#ifndef BASE_DESCRIPTOR_H
#define BASE_DESCRIPTOR_H

#include <sys/types.h>

#include "base/bytes.h"

/*
 * Occupy those of 0, 1 and 2 that are closed, so that no file is opened in their place. Using
 * them still fails.
 */
void descriptor_reserve_standard(void);

/* The descriptor that a path such as /dev/stdout or /dev/fd/7 stands for, or -1. */
int descriptor_named(const char *path);

/* Is it open for `access`, which is O_RDONLY or O_WRONLY? If not, errno is EBADF. */
bool descriptor_allows(int fd, int access);

/* Like read, but it waits for data whatever the descriptor's mode, and outlasts signals. */
ssize_t descriptor_read(int fd, void *data, size_t size);

/* Write all of it, waiting likewise. Returns 0 or an errno. Safe in a signal handler. */
int descriptor_write(int fd, struct bytes bytes);

/* macOS refuses to read or write 2 GiB in one call. */
enum { LARGEST_TRANSFER = 1 << 30 };

#endif
