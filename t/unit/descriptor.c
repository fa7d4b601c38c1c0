/* Transfers of 3 GiB, through a read and a write that refuse what those of macOS refuse. */
#include <errno.h>
#include <limits.h>

#include "base/descriptor.h"

static size_t written;

/* NOLINTBEGIN(misc-use-internal-linkage): they take the place of those in libc */
ssize_t read(int fd, void *data, size_t size);
ssize_t write(int fd, const void *data, size_t size);
/* NOLINTEND(misc-use-internal-linkage) */

static ssize_t transfer(int fd, const void *data, size_t size)
{
	errno = EINVAL;
	return fd < 0 || !data || size > INT_MAX ? -1 : (ssize_t)size;
}

ssize_t read(int fd, void *data, size_t size)
{
	return transfer(fd, data, size);
}

ssize_t write(int fd, const void *data, size_t size)
{
	written += size;
	return transfer(fd, data, size);
}

int main(void)
{
	static char untouched[1];
	size_t size = (size_t)3 << 30;

	return descriptor_write(1, bytes_of(untouched, size)) != 0 || written != size ||
	       descriptor_read(0, untouched, size) <= 0;
}
