/* Preloaded into redcar, this spoils one chosen call that changes a file.
 *
 * FAULT_AT is the call's number in its process, from 1. FAULT_SHARE is the percentage of a write that still succeeds.
 * FAULT is "kill", "full" (no write succeeds from then on) or "error" (only that call fails).
 * With FAULT_COUNT set, each call instead adds a byte to that file, which tells the test how many there are. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static atomic_long calls;

static int is_fault(const char *name) { return strcmp(getenv("FAULT"), name) == 0; }

/* Counts a call, and gives how far past the chosen one it is. */
static long next_call(void) {
    if (getenv("FAULT_COUNT")) {
        int counter = open(getenv("FAULT_COUNT"), O_WRONLY | O_APPEND | O_CREAT, 0600);
        REAL(write)(counter, ".", 1);
        close(counter);
        return -1;
    }
    return ++calls - atol(getenv("FAULT_AT"));
}

static int fail(void) {
    if (is_fault("kill")) kill(getpid(), SIGKILL);
    errno = is_fault("full") ? ENOSPC : EIO;
    return -1;
}

ssize_t write(int file, const void *bytes, size_t count) {
    struct stat found;
    long past = fstat(file, &found) == 0 && S_ISREG(found.st_mode) ? next_call() : -1;
    if (past == 0) REAL(write)(file, bytes, count * atol(getenv("FAULT_SHARE")) / 100);
    return past == 0 || (past > 0 && is_fault("full")) ? fail() : REAL(write)(file, bytes, count);
}

int fdatasync(int file) { return next_call() == 0 ? fail() : REAL(fdatasync)(file); }

int ftruncate64(int file, off64_t length) { return next_call() == 0 ? fail() : REAL(ftruncate64)(file, length); }

int rename(const char *from, const char *to);
int rename(const char *from, const char *to) { return next_call() == 0 ? fail() : REAL(rename)(from, to); }

int unlink(const char *path) { return next_call() == 0 ? fail() : REAL(unlink)(path); }
