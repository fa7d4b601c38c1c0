/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#undef _XOPEN_SOURCE /* it hides _SC_NPROCESSORS_ONLN on macOS and the BSDs */
#define _GNU_SOURCE
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#endif

#include "base/cgroup.h"

static unsigned allowed_processors(void)
{
#ifdef HAVE_SCHED_GETAFFINITY
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		return (unsigned)CPU_COUNT(&allowed);
#endif
	long online = sysconf(_SC_NPROCESSORS_ONLN);

	return online > 0 ? (unsigned)online : 1;
}

unsigned system_processors(void)
{
	return cgroup_processors("/proc/self/cgroup", "/sys/fs/cgroup", allowed_processors());
}

unsigned system_spare_files(void)
{
	/* A compressed input takes the pipes to its program too. */
	enum { RESERVED = 24, PER_INPUT = 5, PLENTY = 4096 };
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) < 0 || limit.rlim_cur > (rlim_t)PLENTY * PER_INPUT)
		return PLENTY;
	return limit.rlim_cur > RESERVED + PER_INPUT
		       ? ((unsigned)limit.rlim_cur - RESERVED) / PER_INPUT
		       : 1;
}

unsigned system_terminal_width(int fd)
{
	const char *text = getenv("COLUMNS");
	unsigned long columns = text ? strtoul(text, NULL, 10) : 0;
	struct winsize size;

	if (columns > 0 && columns < 10000)
		return (unsigned)columns;
	return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

void system_widen_pipe(int fd)
{
#ifdef HAVE_F_SETPIPE_SZ
	(void)fcntl(fd, F_SETPIPE_SZ, 1 << 20);
#else
	(void)fd;
#endif
}

struct timespec system_modified(const struct stat *file)
{
#ifdef __APPLE__
	return file->st_mtimespec;
#else
	return file->st_mtim;
#endif
}

void system_copy_acl(const char *path, int fd)
{
#ifdef __linux__
	static const char name[] = "system.posix_acl_access";
	char acl[64 << 10]; /* the most that an attribute holds */
	ssize_t len = getxattr(path, name, acl, sizeof acl);

	(void)(len > 0 ? fsetxattr(fd, name, acl, (size_t)len, 0) : fremovexattr(fd, name));
#else
	(void)path;
	(void)fd;
#endif
}

void *system_prefer_large_pages(void *memory, size_t size)
{
#ifdef HAVE_MADV_HUGEPAGE
	if (size < 4 << 20)
		return memory;
	/* Whole pages: advice on a part would split the mapping, and realloc would copy it. */
	size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);

	(void)madvise((char *)memory - lead, lead + size, MADV_HUGEPAGE);
#else
	(void)size;
#endif
	return memory;
}

bool system_map_zeros(const void *start, size_t size)
{
	return mmap((void *)start, size, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_ANON, -1, 0) !=
	       MAP_FAILED;
}

int system_rename_to_new(const char *from, const char *to)
{
#ifdef SYS_renameat2
	enum { NO_REPLACE = 1 };

	return (int)syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, NO_REPLACE);
#else
	(void)from;
	(void)to;
	errno = ENOSYS;
	return -1;
#endif
}

/* Linux refuses a read lease on a file that has a writer. NFS and SMB refuse for other reasons too. */
enum writers system_writers(int fd)
{
#ifdef __linux__
	struct statfs system;

	/* A writer that comes during the lease sends a signal, and SIGURG is ignored. */
	if (fcntl(fd, F_SETSIG, SIGURG) == 0 && fcntl(fd, F_SETLEASE, F_RDLCK) == 0)
		return WRITERS_NONE;
	if (errno == EAGAIN && fstatfs(fd, &system) == 0) {
		uint32_t type = (uint32_t)system.f_type;

		if (type != 0x6969 && type != 0xff534d42 && type != 0xfe534d42)
			return WRITERS_SOME;
	}
#endif
	(void)fd;
	return WRITERS_UNKNOWN;
}
