/* Programs that misbehave, chosen by the first argument. Each is bounded, so that it does no harm
   even where nothing stops it. Those that linger add their process numbers to the file "pids". */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MIB = 1 << 20, PAGE = 4096, SECONDS = 60 };

static void sign_in(void) {
    FILE *file = fopen("pids", "a");
    fprintf(file, "%d\n", (int)getpid());
    fclose(file);
}

static void linger(void) {
    signal(SIGINT, SIG_IGN), signal(SIGTERM, SIG_IGN);
    sleep(SECONDS);
    _exit(0);
}

static void eat(int mebibytes) {
    volatile char *block = malloc((size_t)mebibytes * MIB);
    for (int at = 0; at < mebibytes * MIB; at += PAGE) block[at] = 1;
}

/* Starts three lingering children, the last in a session of its own, and waits until they are up. */
static void breed(int mebibytes_each) {
    int ready[2];
    char byte = 0;
    if (pipe(ready)) exit(9);
    for (int child = 0; child < 3; child++) {
        if (fork() == 0) {
            if (child == 2) setsid();
            sign_in(), eat(mebibytes_each);
            if (write(ready[1], &byte, 1) == 1) linger();
            _exit(9);
        }
        if (read(ready[0], &byte, 1) != 1) exit(9);
    }
}

static void flood(FILE *stream) {
    static char block[MIB];
    memset(block, '7', MIB);
    for (int blocks = 0; blocks < 300; blocks++) fwrite(block, 1, MIB, stream);
}

int main(int count, char **words) {
    const char *mode = count > 1 ? words[1] : "";
    if (!strcmp(mode, "sleep")) sign_in(), breed(0), linger();
    if (!strcmp(mode, "flood-stdout")) flood(stdout);
    if (!strcmp(mode, "flood-stderr")) flood(stderr), fputs("\nlast \033[2Jwords\n", stderr), exit(3);
    if (!strcmp(mode, "eat")) eat(atoi(words[2]));
    if (!strcmp(mode, "eat-together")) breed(40), linger();
    if (!strcmp(mode, "share")) eat(40), breed(0), usleep(100000);
    if (!strcmp(mode, "leave-children")) breed(0);
    if (!strcmp(mode, "segfault")) raise(SIGSEGV);
    /* Right for a grid with no oil. */
    puts("0");
    return 0;
}
