/* The C twin of Pt2pt.java: same argument, sizes, steps and rounds, same output. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MIB = 1 << 20, WINDOW = 16, BURST = 64, WARM_UP = 3, ROUNDS = 7 };
static int rank, peer, bytes, source, window, one_round;
static char *buffer;

static void ping_pong(void) {
    if (rank == 0) MPI_Send(buffer, bytes, MPI_BYTE, peer, 1, MPI_COMM_WORLD);
    MPI_Recv(buffer, bytes, MPI_BYTE, source, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(buffer, bytes, MPI_BYTE, peer, 1, MPI_COMM_WORLD);
}

static void stream(void) {
    MPI_Request requests[BURST];
    char ack = 0;
    for (int i = 0; i < window; i++) {
        if (rank == 0) MPI_Isend(buffer + i * bytes, bytes, MPI_BYTE, peer, 2, MPI_COMM_WORLD, &requests[i]);
        else MPI_Irecv(buffer + i * bytes, bytes, MPI_BYTE, peer, 2, MPI_COMM_WORLD, &requests[i]);
    }
    MPI_Waitall(window, requests, MPI_STATUSES_IGNORE);
    if (rank == 0) MPI_Recv(&ack, 1, MPI_BYTE, peer, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else MPI_Send(&ack, 1, MPI_BYTE, peer, 3, MPI_COMM_WORLD);
}

static void allreduce(void) {
    MPI_Allreduce(buffer, buffer + 4 * MIB, bytes / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void bcast(void) {
    MPI_Bcast(buffer, bytes / 8, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

static void alltoall(void) {
    MPI_Alltoall(buffer, bytes / 8, MPI_DOUBLE, buffer + 4 * MIB, bytes / 8, MPI_DOUBLE, MPI_COMM_WORLD);
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double seconds_per(int steps, void (*step)(void)) {
    double rounds[ROUNDS];
    int count = one_round ? 1 : ROUNDS;
    for (int round = one_round ? 0 : -WARM_UP; round < count; round++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        for (int i = 0; i < steps; i++) step();
        if (round >= 0) rounds[round] = (MPI_Wtime() - start) / steps;
    }
    qsort(rounds, count, sizeof *rounds, ascending);
    return rounds[count / 2];
}

static void report(const char *name, double value) {
    if (rank == 0) printf("%s %.4f\n", name, value), fflush(stdout);
}

static void latency(const char *name, int size, int from, int steps) {
    bytes = size;
    source = from;
    report(name, 1e6 / 2 * seconds_per(steps, ping_pong));
}

static double seconds_per_message(int size, int messages, int steps) {
    bytes = size;
    window = messages;
    return seconds_per(steps, stream) / messages;
}

static void collective(const char *name, int size, int steps, void (*step)(void)) {
    bytes = size;
    report(name, 1e6 * seconds_per(steps, step));
}

static void long_collectives(int steps) {
    collective("allreduce_1MiB_us", MIB, steps, allreduce);
    collective("bcast_1MiB_us", MIB, steps, bcast);
    collective("alltoall_1MiB_us", MIB, steps, alltoall);
}

static void on_two_ranks(int scale) {
    latency("lat_8B_direct_us", 8, peer, 50000 / scale);
    latency("lat_8B_array_us", 8, peer, 50000 / scale);
    latency("lat_8B_anysource_us", 8, MPI_ANY_SOURCE, 50000 / scale);
    latency("lat_4KiB_array_us", 4096, peer, 5000 / scale);
    latency("lat_1MiB_array_us", MIB, peer, 40);
    report("bw_1MiB_direct_GBps", MIB / seconds_per_message(MIB, WINDOW, 4) / 1e9);
    report("stream_8B_us", 1e6 * seconds_per_message(8, BURST, 2000 / scale));
    collective("allreduce_8B_us", 8, 50000 / scale, allreduce);
    collective("bcast_8B_us", 8, 50000 / scale, bcast);
    collective("alltoall_8B_us", 8, 50000 / scale, alltoall);
    long_collectives(20);
}

static void cold(void) {
    latency("first_1MiB_us", MIB, peer, 200);
    latency("first_8B_us", 8, peer, 20000);
}

static void steady(void) {
    latency("lat_1MiB_array_us", MIB, peer, 10240);
    report("bw_1MiB_direct_GBps", MIB / seconds_per_message(MIB, WINDOW, 256) / 1e9);
    long_collectives(4096);
}

int main(int argc, char **argv) {
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int scale = atoi(argv[1]);
    one_round = argv[1][0] > '9';
    if (scale > 0 || one_round) {
        peer = 1 - rank;
        buffer = malloc((size_t)WINDOW * MIB);
        memset(buffer, 1, (size_t)WINDOW * MIB);
        if (strcmp(argv[1], "cold") == 0) cold();
        else if (one_round) steady();
        else if (size == 2) on_two_ranks(scale);
        else collective("allreduce_8B_us", 8, 50000 / scale, allreduce);
    }
    return MPI_Finalize();
}
