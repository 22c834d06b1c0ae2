/*
 * The peer of "tutti bench" for a native MPI: the same cases, method and CSV columns.
 * Keep it in step with Case.java and Stopwatch.java, in the samples module.
 */
#include <getopt.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 64, TAG = 1, MAX_BATCHES = 1 << 16, TAIL_BATCHES = 50 };
static const double BATCH_SECONDS = 0.01;
#define WORLD MPI_COMM_WORLD

static int rank, ranks, bytes, doubles;
static void *in, *out;

static void ping_pong(void) {
    if (rank == 0) {
        MPI_Send(in, bytes, MPI_BYTE, ranks - 1, TAG, WORLD);
        MPI_Recv(out, bytes, MPI_BYTE, ranks - 1, TAG, WORLD, MPI_STATUS_IGNORE);
    } else if (rank == ranks - 1) {
        MPI_Recv(out, bytes, MPI_BYTE, 0, TAG, WORLD, MPI_STATUS_IGNORE);
        MPI_Send(in, bytes, MPI_BYTE, 0, TAG, WORLD);
    }
}

static void stream(void) {
    static MPI_Request window[WINDOW];
    static MPI_Status statuses[WINDOW];
    static char ack[4];
    if (rank == 0) {
        for (int i = 0; i < WINDOW; i++) MPI_Isend(in, bytes, MPI_BYTE, ranks - 1, TAG, WORLD, &window[i]);
        MPI_Waitall(WINDOW, window, statuses);
        MPI_Recv(ack, sizeof ack, MPI_BYTE, ranks - 1, TAG, WORLD, MPI_STATUS_IGNORE);
    } else if (rank == ranks - 1) {
        for (int i = 0; i < WINDOW; i++) MPI_Irecv(out, bytes, MPI_BYTE, 0, TAG, WORLD, &window[i]);
        MPI_Waitall(WINDOW, window, statuses);
        MPI_Send(ack, sizeof ack, MPI_BYTE, 0, TAG, WORLD);
    }
}

/* The window of the one-sided cases. The first step, on all ranks, makes it. */
static MPI_Win win = MPI_WIN_NULL;

static void lock_window(void) {
    void *memory;
    MPI_Win_allocate((bytes + 15) / 8 * 8, 1, MPI_INFO_NULL, WORLD, &memory, &win);
    MPI_Win_lock_all(0, win);
}

static void put(void) {
    if (win == MPI_WIN_NULL) lock_window();
    if (rank != 0) return;
    MPI_Put(in, bytes, MPI_BYTE, ranks - 1, 0, bytes, MPI_BYTE, win);
    MPI_Win_flush(ranks - 1, win);
}

static void get(void) {
    if (win == MPI_WIN_NULL) lock_window();
    if (rank != 0) return;
    MPI_Get(out, bytes, MPI_BYTE, ranks - 1, 0, bytes, MPI_BYTE, win);
    MPI_Win_flush(ranks - 1, win);
}

static void fetch_and_add(void) {
    if (win == MPI_WIN_NULL) lock_window();
    if (rank != 0) return;
    MPI_Fetch_and_op(in, out, MPI_INT64_T, ranks - 1, 0, MPI_SUM, win);
    MPI_Win_flush(ranks - 1, win);
}

static void barrier(void) { MPI_Barrier(WORLD); }
static void bcast(void) { MPI_Bcast(out, bytes, MPI_BYTE, 0, WORLD); }
static void reduce(void) { MPI_Reduce(in, out, doubles, MPI_DOUBLE, MPI_SUM, 0, WORLD); }
static void allreduce(void) { MPI_Allreduce(in, out, doubles, MPI_DOUBLE, MPI_SUM, WORLD); }
static void alltoall(void) { MPI_Alltoall(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, WORLD); }

typedef enum { MICROSECONDS, MESSAGES_PER_SECOND, MEGABYTES_PER_SECOND } Unit;
static const char *const UNITS[] = {"us", "msg/s", "MB/s"};

typedef struct {
    const char *name;
    Unit unit;
    int operations_per_step, collective, sized;
    void (*step)(void);
} Case;

static const Case CASES[] = {
    {"latency", MICROSECONDS, 2, 0, 1, ping_pong},
    {"tail", MICROSECONDS, 2, 0, 1, ping_pong},
    {"rate", MESSAGES_PER_SECOND, WINDOW, 0, 1, stream},
    {"bandwidth", MEGABYTES_PER_SECOND, WINDOW, 0, 1, stream},
    {"put", MICROSECONDS, 1, 0, 1, put},
    {"get", MICROSECONDS, 1, 0, 1, get},
    {"fetchadd", MICROSECONDS, 1, 0, 0, fetch_and_add},
    {"barrier", MICROSECONDS, 1, 1, 0, barrier},
    {"bcast", MICROSECONDS, 1, 1, 1, bcast},
    {"reduce", MICROSECONDS, 1, 1, 1, reduce},
    {"allreduce", MICROSECONDS, 1, 1, 1, allreduce},
    {"alltoall", MICROSECONDS, 1, 1, 1, alltoall},
};
enum { CASE_COUNT = sizeof CASES / sizeof *CASES };

static double agree(double value, MPI_Op op) {
    double result;
    MPI_Allreduce(&value, &result, 1, MPI_DOUBLE, op, WORLD);
    return result;
}

/* The seconds that a batch of steps takes; the same value on every rank. */
static double batch(const Case *c, long steps) {
    MPI_Barrier(WORLD);
    if (!c->collective) {
        double start = MPI_Wtime();
        for (long i = 0; i < steps; i++) c->step();
        return agree(rank == 0 ? MPI_Wtime() - start : 0, MPI_SUM);
    }
    double total = 0;
    for (long i = 0; i < steps; i++) {
        double start = MPI_Wtime();
        c->step();
        total += MPI_Wtime() - start;
        MPI_Barrier(WORLD);
    }
    return agree(total, MPI_SUM) / ranks;
}

static double since(double start) { return agree(MPI_Wtime() - start, MPI_MAX); }

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The time that one step in a thousand exceeds, on rank 0. */
static double tail(const Case *c, long steps) {
    double *times = malloc(steps * sizeof *times);
    MPI_Barrier(WORLD);
    for (long i = 0; i < steps; i++) {
        double start = MPI_Wtime();
        c->step();
        times[i] = MPI_Wtime() - start;
    }
    qsort(times, steps, sizeof *times, ascending);
    double time = times[steps * 999 / 1000];
    free(times);
    return time;
}

static double seconds_per_operation(const Case *c, double seconds) {
    static double times[MAX_BATCHES];
    long steps = 1;
    double start = MPI_Wtime();
    do {
        double batch_start = MPI_Wtime();
        batch(c, steps);
        if (since(batch_start) < BATCH_SECONDS) steps *= 2;
    } while (since(start) < seconds);

    if (!strcmp(c->name, "tail")) return tail(c, steps * TAIL_BATCHES) / c->operations_per_step;
    int count = 0;
    start = MPI_Wtime();
    do {
        times[count++] = batch(c, steps);
    } while (since(start) < seconds && count < MAX_BATCHES);
    qsort(times, count, sizeof *times, ascending);
    return times[count / 2] / steps / c->operations_per_step;
}

static void refuse(const char *problem, const char *value) {
    if (rank == 0) fprintf(stderr, "bench: %s: %s\n", problem, value);
    MPI_Finalize();
    exit(2);
}

static int parse_size(const char *text) {
    char *end;
    long size = strtol(text, &end, 10);
    int shift = *end == 'K' || *end == 'k' ? 10 : *end == 'M' || *end == 'm' ? 20 : 0;
    if (end == text || end[shift > 0] || size < 0 || size > (1L << 30) >> shift) refuse("not a size", text);
    return (int)(size << shift);
}

static void run(const Case *c, const char *sizes, double seconds, int csv) {
    char *list = strdup(c->sized ? sizes : "0"), *rest;
    for (char *size = strtok_r(list, ",", &rest); size; size = strtok_r(NULL, ",", &rest)) {
        bytes = parse_size(size);
        doubles = (bytes + 7) / 8;
        size_t room = (size_t)bytes * (c->step == alltoall ? ranks : 1) + 8;
        if (posix_memalign(&in, 4096, room) || posix_memalign(&out, 4096, room)) MPI_Abort(WORLD, 1);
        /* Pages that were never written would all be one page of zeros, which is always in the cache. */
        memset(in, 1, room);
        memset(out, 1, room);
        double time = seconds_per_operation(c, seconds);
        double value = c->unit == MICROSECONDS ? time * 1e6 : c->unit == MESSAGES_PER_SECOND ? 1 / time : bytes / time / 1e6;
        if (rank == 0) printf(csv ? "%s,%d,%.3f,%s,\n" : "%-12s %10d %16.3f %s\n", c->name, bytes, value, UNITS[c->unit]);
        if (win != MPI_WIN_NULL) {
            MPI_Win_unlock_all(win);
            MPI_Win_free(&win);
        }
        free(in);
        free(out);
    }
    free(list);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    if (ranks < 2) refuse("too few ranks", "1");

    char *cases = NULL, *rest;
    const char *sizes = "8,1K,64K,1M";
    double seconds = 0.3;
    int csv = 0;
    const struct option flags[] = {
        {"cases", 1, 0, 'c'}, {"sizes", 1, 0, 's'}, {"seconds", 1, 0, 't'}, {"csv", 0, 0, 'v'}, {0, 0, 0, 0}};
    opterr = 0;
    for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        switch (flag) {
        case 'c': cases = optarg; break;
        case 's': sizes = optarg; break;
        case 't': seconds = atof(optarg); break;
        case 'v': csv = 1; break;
        default: refuse("bad option", argv[optind - 1]);
        }
    }

    if (rank == 0 && csv) puts("case,bytes,value,unit,allocated");
    if (rank == 0 && !csv) printf("%-12s %10s %16s %s\n", "case", "bytes", "value", "unit");
    for (int i = 0; !cases && i < CASE_COUNT; i++) run(&CASES[i], sizes, seconds, csv);
    for (char *name = cases ? strtok_r(cases, ",", &rest) : NULL; name; name = strtok_r(NULL, ",", &rest)) {
        char *own_size = strchr(name, ':');
        if (own_size) *own_size++ = 0;
        int i = 0;
        while (i < CASE_COUNT && strcmp(CASES[i].name, name)) i++;
        if (i == CASE_COUNT) refuse("unknown case", name);
        run(&CASES[i], own_size ? own_size : sizes, seconds, csv);
    }
    return MPI_Finalize();
}
